//! The parts of `vendored/registry.lock` that tests look at.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Lock {
    pub bundler: Option<LockedBundler>,
    #[serde(default)]
    pub libraries: BTreeMap<String, LockedLibrary>,
}

#[derive(Deserialize)]
pub struct LockedBundler {
    pub platforms: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct LockedLibrary {
    pub bundle_for: Option<String>,
    #[serde(default)]
    pub shared_modules: Vec<String>,
    #[serde(default)]
    pub files: BTreeMap<String, String>,
    pub packages: BTreeMap<String, LockedPackage>,
}

#[derive(Deserialize)]
pub struct LockedPackage {
    pub integrity: String,
    /// Each is its range, and the `name@version` that it resolved to.
    #[serde(default)]
    pub dependencies: BTreeMap<String, (String, String)>,
}

/// The digest of a `sha512-…` text, in hex.
pub fn in_hex(integrity: &str) -> String {
    hex::encode(BASE64_STANDARD.decode(integrity.strip_prefix("sha512-").unwrap()).unwrap())
}

/// The SHA-256 of a text, in hex.
pub fn sha256(text: String) -> String {
    hex::encode(<sha2::Sha256 as sha2::Digest>::digest(text))
}
