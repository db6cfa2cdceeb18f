//! `vendored/<library>/snapshot.toml`: what a library offers and reaches for, in a form whose diff
//! a reviewer can read.

use std::collections::{BTreeMap, BTreeSet};

use nodejs_semver::Version;
use serde::{Deserialize, Serialize};

use super::package_id::PackageId;

const HEADER: &str = "# Written by `cargo vendored`. Review its changes; do not edit it.\n";

/// One library's snapshot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Snapshot {
    /// The version that was built.
    pub version: Version,
    /// The packages whose code is in the bundle.
    pub packages: BTreeSet<PackageId>,
    /// In bytes.
    pub size: BuiltSize,
    /// What the bundle refers to.
    pub authority: Authority,
    /// By specifier.
    pub modules: BTreeMap<String, ModuleExports>,
}

/// Sizes in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BuiltSize {
    /// Of the readable bundle.
    pub bundle: u64,
    /// Of its bytecode.
    pub bytecode: u64,
}

/// What a bundle refers to beyond the language itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Authority {
    /// Free names and members of the global object, other than ECMAScript's own.
    pub globals: BTreeSet<String>,
    /// Modules outside the bundle, without `node:`. A snapshot leaves out shared peers.
    pub modules: BTreeSet<String>,
    /// Whether it refers to `eval` or the `Function` constructor.
    pub generates_code: bool,
}

/// What `require` gives for one specifier.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModuleExports {
    /// The `typeof` of the module itself.
    #[serde(rename = "type")]
    pub kind: String,
    /// The `typeof` of each export, or `getter` for one that throws when read.
    pub exports: BTreeMap<String, String>,
}

impl Snapshot {
    /// Reads the file's text.
    pub fn parse(text: &str) -> Option<Self> {
        toml::from_str(text).ok()
    }

    /// The file's text.
    pub fn to_toml(&self) -> String {
        let body = toml::to_string_pretty(self).expect("a snapshot holds only plain values");
        format!("{HEADER}{body}")
    }
}

impl Authority {
    /// The globals and modules that `accepted` does not cover, sorted.
    pub fn beyond(&self, accepted: &BTreeSet<String>) -> Vec<String> {
        self.globals
            .union(&self.modules)
            .filter(|name| !accepted.contains(*name))
            .cloned()
            .collect()
    }
}
