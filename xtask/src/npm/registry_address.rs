//! Which registry serves a package, and the addresses under it.

use deno_npmrc::{NPM_DEFAULT_REGISTRY, NpmRc, NpmRegistryUrl, ReplaceRegistryHost};
use url::Url;

use super::config_error::ConfigError;
use super::npmrc::{Npmrc, Setting};
use crate::model::app_release::AppRelease;

/// A registry's base address, ending in `/`. It has no `Debug`: the address may hold a password.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RegistryAddress {
    base: Url,
    /// The package's scope, if that has credentials of its own.
    pub(super) scope: Option<String>,
}

impl RegistryAddress {
    /// The registry that the app names by `prefix`, or that of the package's scope, or else the
    /// general one.
    pub(super) fn of(name: &str, prefix: Option<&str>, npmrc: &Npmrc) -> Result<Self, ConfigError> {
        let scope = name.split_once('/').map(|(scope, _)| scope);
        let default = Setting::from_variable("registry", NPM_DEFAULT_REGISTRY);
        let setting = match prefix {
            Some(prefix) => {
                (npmrc.get(&prefix_key(prefix)).or((prefix == "npmjs").then_some(&default)))
                    .ok_or_else(|| ConfigError::UnknownRegistry {
                        name: name.into(),
                        prefix: prefix.into(),
                    })?
            }
            None => {
                let scoped = scope.and_then(|scope| npmrc.route(&scope_key(scope)));
                scoped.or_else(|| npmrc.get("registry")).unwrap_or(&default)
            }
        };
        let base = Url::parse(&format!("{}/", setting.value.trim_end_matches('/')))
            .ok()
            .filter(|url| is_http(url) && setting.unset_variable.is_none())
            .ok_or_else(|| setting.invalid("an http:// or https:// address"))?;
        let has_credentials =
            |scope: &&str| npmrc.keys().any(|key| key.contains(&format!(":{scope}:")));
        Ok(Self { base, scope: scope.filter(has_credentials).map(Into::into) })
    }

    /// The server that the app got `release` from, if the lockfile shows one and it is not this
    /// registry's. The public registry's address stands for its mirror, as it does in npm.
    pub(super) fn other_server<'a>(
        &self,
        release: &'a AppRelease,
        npmrc: &Npmrc,
    ) -> Option<&'a str> {
        release.servers().find(|server| !self.stands_for(server, npmrc))
    }

    /// Whether a tarball's address on `server` leads to this registry's.
    pub(super) fn stands_for(&self, server: &str, npmrc: &Npmrc) -> bool {
        self.tarball_url(server, npmrc).is_some_and(|url| url.origin() == self.base.origin())
    }

    /// Whether it is npm's public registry or the one that has every name without a route.
    pub(super) fn is_general(&self, npmrc: &Npmrc) -> bool {
        self.base.as_str().trim_end_matches('/') == NPM_DEFAULT_REGISTRY
            || Self::of("", None, npmrc).is_ok_and(|general| general.base == self.base)
    }

    /// The registry at an HTTP address that ends in `/`.
    pub(super) fn at(base: Url) -> Self {
        Self { base, scope: None }
    }

    pub(super) fn base(&self) -> &Url {
        &self.base
    }

    /// The address of `path`, which holds only validated names and versions.
    pub(super) fn url(&self, path: &str) -> Url {
        let mut url = self.base.clone();
        url.set_path(&format!("{}{path}", self.base.path()));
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
            .as_resolved(&NpmRegistryUrl { url: self.base.clone(), from_env: true })
            .ok()?;
        let url = self.base.join(stated).ok().filter(is_http)?;
        Some(rules.replace_tarball_url(url, ""))
    }
}

pub(super) fn is_http(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

/// The key of a scope's registry, where a bare `@` stands for the general one.
pub(super) fn scope_key(scope: &str) -> String {
    if scope == "@" { "registry".into() } else { format!("{scope}:registry") }
}

/// The key of a registry that pnpm names by a prefix.
pub(super) fn prefix_key(prefix: &str) -> String {
    format!("prefix {prefix}")
}
