//! Which credential, if any, is sent to an address.

use base64::prelude::{BASE64_STANDARD, Engine};
use deno_npmrc::NPM_DEFAULT_REGISTRY;
use percent_encoding::percent_decode_str;
use ureq::http::HeaderValue;
use url::{Position, Url};

use super::config_error::ConfigError;
use super::npmrc::{Npmrc, Setting};
use super::registry_address::RegistryAddress;

/// npm's fields for a bearer token, and for `user:password` in base64.
pub(super) const BEARER: &str = "_authToken";
pub(super) const BASIC: &str = "_auth";

pub(super) enum Credential {
    /// The value of `Authorization`.
    Header(HeaderValue),
    /// One is configured, but this variable in it is unset. Public packages need none.
    Unset(String),
}

/// The credential for `url`, which was reached from `registry`. Asked anew for each redirect.
pub(super) fn credential_for(
    url: &Url,
    registry: &RegistryAddress,
    npmrc: &Npmrc,
) -> Result<Option<Credential>, ConfigError> {
    let base = registry.base();
    let is_own_origin = url.origin() == base.origin();
    // npm's keys have no scheme. A token goes over plain HTTP only to the package's own registry.
    if !is_own_origin && url.scheme() != "https" {
        return Ok(None);
    }
    let mut found = by_longest_prefix(url, registry, npmrc);
    if is_own_origin {
        // GitLab and others serve tarballs beside the registry's path, not under it.
        found =
            found.or_else(|| by_longest_prefix(base, registry, npmrc)).or_else(|| in_address(base));
    }
    found.transpose()
}

/// Gives `secret` to the registry at `address`: for one scope's packages, or with `@` for all.
pub(super) fn bind_credential(
    npmrc: &mut Npmrc,
    address: &str,
    scope: &str,
    field: &str,
    secret: Setting,
) {
    // Yarn may leave the scheme out.
    let scheme = if address.starts_with("//") { "https:" } else { "" };
    let Ok(url) = Url::parse(&format!("{scheme}{address}")) else { return };
    let place = url[Position::BeforeHost..Position::AfterPath].trim_end_matches('/');
    let owner = if scope == "@" { String::new() } else { format!("{scope}:") };
    // A weaker source's token must not go before this one's password.
    npmrc.set(format!("//{place}/:{owner}{BEARER}"), Setting::from_variable(BEARER, ""));
    npmrc.set(format!("//{place}/:{owner}{field}"), secret);
}

/// npm refuses a credential that names no registry. The others take it for the file's `registry`.
pub(super) fn bind_bare_credentials(file: Npmrc) -> Npmrc {
    let address = file.get("registry").map_or(NPM_DEFAULT_REGISTRY, |it| &it.value).to_owned();
    let mut bound = Npmrc::empty(&file.environment);
    for field in [BASIC, BEARER] {
        if let Some(secret) = file.get(field) {
            bind_credential(&mut bound, &address, "@", field, secret.clone());
        }
    }
    file.or(bound)
}

type FoundCredential = Option<Result<Credential, ConfigError>>;

/// Tries `//host/a/b`, `//host/a/`, `//host/a`, `//host/` and `//host`, as npm does: first for the
/// package's scope, then for any package.
fn by_longest_prefix(url: &Url, registry: &RegistryAddress, npmrc: &Npmrc) -> FoundCredential {
    let address = &url[Position::BeforeHost..Position::AfterPath];
    let shorter = address.rmatch_indices('/').flat_map(|(at, _)| [&address[..=at], &address[..at]]);
    let prefixes = std::iter::once(address).chain(shorter);
    let scoped = registry
        .scope
        .iter()
        .flat_map(|scope| prefixes.clone().map(move |it| format!("{it}:{scope}")));
    scoped.chain(prefixes.clone().map(str::to_owned)).find_map(|prefix| {
        let get = |field: &str| npmrc.get(&format!("//{prefix}:{field}"));
        if let Some(token) = get(BEARER) {
            return Some(header(token, format!("Bearer {}", token.value.trim())));
        }
        if let Some(pair) = get(BASIC) {
            return Some(header(pair, format!("Basic {}", pair.value.trim())));
        }
        Some(from_password(get("username")?, get("_password")?))
    })
}

fn from_password(user: &Setting, password: &Setting) -> Result<Credential, ConfigError> {
    if let Some(variable) = user.unset_variable.as_ref().or(password.unset_variable.as_ref()) {
        return Ok(Credential::Unset(variable.clone()));
    }
    let decoded = BASE64_STANDARD.decode(password.value.trim());
    header(
        password,
        basic(user.value.as_bytes(), &decoded.map_err(|_| password.invalid("base64"))?),
    )
}

/// `https://user:password@host/`
fn in_address(base: &Url) -> FoundCredential {
    if base.username().is_empty() && base.password().is_none() {
        return None;
    }
    let decode = |text| percent_decode_str(text).collect::<Vec<u8>>();
    let value = basic(&decode(base.username()), &decode(base.password().unwrap_or_default()));
    Some(header(&Setting::from_variable("registry", ""), value))
}

fn basic(user: &[u8], password: &[u8]) -> String {
    format!("Basic {}", BASE64_STANDARD.encode([user, b":", password].concat()))
}

fn header(setting: &Setting, value: String) -> Result<Credential, ConfigError> {
    if let Some(variable) = &setting.unset_variable {
        return Ok(Credential::Unset(variable.clone()));
    }
    let mut header =
        HeaderValue::try_from(value).map_err(|_| setting.invalid("one line of text"))?;
    header.set_sensitive(true);
    Ok(Credential::Header(header))
}
