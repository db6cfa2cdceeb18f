//! Which credential, if any, is sent to an address.

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use ureq::http::HeaderValue;
use url::{Position, Url};

use super::config_error::ConfigError;
use super::npmrc::{Npmrc, Setting};
use super::registry_address::RegistryAddress;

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
    let mut found = by_longest_prefix(url, npmrc);
    if is_own_origin {
        // GitLab and others serve tarballs beside the registry's path, not under it.
        found = found.or_else(|| by_longest_prefix(base, npmrc)).or_else(|| in_address(base));
    }
    found.transpose()
}

type FoundCredential = Option<Result<Credential, ConfigError>>;

/// Tries `//host/a/b`, `//host/a/`, `//host/a`, `//host/` and `//host`, as npm does.
fn by_longest_prefix(url: &Url, npmrc: &Npmrc) -> FoundCredential {
    let address = &url[Position::BeforeHost..Position::AfterPath];
    let shorter = address.rmatch_indices('/').flat_map(|(at, _)| [&address[..=at], &address[..at]]);
    std::iter::once(address).chain(shorter).find_map(|prefix| {
        let get = |field: &str| npmrc.get(&format!("//{prefix}:{field}"));
        if let Some(token) = get("_authToken") {
            return Some(header(token, format!("Bearer {}", token.value.trim())));
        }
        if let Some(pair) = get("_auth") {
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
