//! Which registry serves a package, and the addresses under it.

use deno_npmrc::{NPM_DEFAULT_REGISTRY, NpmRc, NpmRegistryUrl, ReplaceRegistryHost};
use url::Url;

use super::config_error::ConfigError;
use super::npmrc::{Npmrc, Setting};

/// A registry's base address, ending in `/`. It has no `Debug`: the address may hold a password.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RegistryAddress(Url);

impl RegistryAddress {
    /// The registry of the package's scope, or else the general one.
    pub(super) fn of(name: &str, npmrc: &Npmrc) -> Result<Self, ConfigError> {
        let scoped =
            name.split_once('/').and_then(|(scope, _)| npmrc.get(&format!("{scope}:registry")));
        let default = Setting::from_variable("registry", NPM_DEFAULT_REGISTRY);
        let setting = scoped.or_else(|| npmrc.get("registry")).unwrap_or(&default);
        Url::parse(&format!("{}/", setting.value.trim_end_matches('/')))
            .ok()
            .filter(|url| is_http(url) && setting.unset_variable.is_none())
            .map(Self)
            .ok_or_else(|| setting.invalid("an http:// or https:// address"))
    }

    /// The registry at an HTTP address that ends in `/`.
    pub(super) fn at(base: Url) -> Self {
        Self(base)
    }

    pub(super) fn base(&self) -> &Url {
        &self.0
    }

    /// The address of `path`, which holds only validated names and versions.
    pub(super) fn url(&self, path: &str) -> Url {
        let mut url = self.0.clone();
        url.set_path(&format!("{}{path}", self.0.path()));
        url
    }

    /// Where to download `dist.tarball`. Mirrors often pass on the public registry's addresses,
    /// which npm's `replace-registry-host` points back at the mirror.
    pub(super) fn tarball_url(&self, stated: &str, npmrc: &Npmrc) -> Option<Url> {
        let policy = npmrc.get("replace-registry-host").map(|setting| match &*setting.value {
            "npmjs" => ReplaceRegistryHost::NpmJs,
            "never" => ReplaceRegistryHost::Never,
            "always" => ReplaceRegistryHost::Always,
            host => ReplaceRegistryHost::Hostname(host.to_owned()),
        });
        let rules = NpmRc { replace_registry_host: policy, ..NpmRc::default() }
            .as_resolved(&NpmRegistryUrl { url: self.0.clone(), from_env: true })
            .ok()?;
        let url = self.0.join(stated).ok().filter(is_http)?;
        Some(rules.replace_tarball_url(url, ""))
    }
}

pub(super) fn is_http(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}
