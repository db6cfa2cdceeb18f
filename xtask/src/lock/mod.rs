//! `vendored/registry.lock`: every package that the tool found, and every hash.

mod file;
mod package_id;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use nodejs_semver::Version;
use sandbox_runtime::{Digests, Registry};
use serde::{Deserialize, Serialize};

pub use file::LockFile;
pub use package_id::PackageId;

use crate::manifest::FORMAT;
use crate::npm::Integrity;
use crate::project::sha256;

const HEADER: &str = "# Written by `cargo vendored`. Commit it; do not edit it.\n";

/// The lock's content. It holds names, versions and hashes, never addresses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lock {
    /// The file's format.
    pub format: u32,
    /// The built registry.
    pub registry: RegistryDigest,
    /// Absent until the first library is built.
    pub bundler: Option<Bundler>,
    /// By package name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub libraries: BTreeMap<String, Library>,
}

/// What the runtime checks `registry.bin` against.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct RegistryDigest {
    /// The fingerprint of the engine that compiled the bytecode.
    pub engine: String,
    /// Of the whole file.
    pub sha256: String,
    /// Vouches for each library apart, so that a runtime can open only some.
    pub index_sha256: String,
}

/// The pinned esbuild.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Bundler {
    /// Its version.
    pub esbuild: Version,
    /// The [`seal`] of `platforms`.
    pub platforms_sha256: String,
    /// The tarball of `@esbuild/<platform>`, by platform.
    pub platforms: BTreeMap<String, Integrity>,
}

/// One library, from its tarballs to its bytecode.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Library {
    /// The pin that was built.
    pub version: Version,
    /// Specifiers that plugins may require.
    pub modules: Vec<String>,
    /// Whether the library may call `new Function`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub dynamic_code: bool,
    /// Other libraries that this one shares instead of bundling.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub peers: BTreeSet<String>,
    /// The specifiers that it imports from those peers.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub peer_imports: BTreeSet<String>,
    /// Specifiers beyond `modules` that its bundle holds for the libraries that share it.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub shared_modules: BTreeSet<String>,
    /// The [`seal`] of the hashes in `packages`.
    pub packages_sha256: String,
    /// Of the readable bundle.
    pub bundle_sha256: String,
    /// Of the bytecode.
    pub bytecode_sha256: String,
    /// The SHA-256 of each file of the library's own folder that the build took in.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
    /// The pin's `overrides`, which shaped its tree.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub overrides: BTreeMap<String, String>,
    /// The library's own package and its dependency tree.
    pub packages: BTreeMap<PackageId, Package>,
}

/// One tarball in a library's tree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Package {
    /// Of the tarball.
    pub integrity: Integrity,
    /// As its package.json declares it, joined with those of the packages inside it that are bundled.
    pub license: Option<String>,
    /// Whether any of its code reaches the bundle.
    pub bundled: bool,
    /// The install scripts that it has, by name. None is ever run.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub install_scripts: BTreeMap<String, String>,
    /// By the name that it imports them under.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub dependencies: BTreeMap<String, Edge>,
    /// The range that it asks of each peer, whether that is shared, bundled or absent.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub peer_dependencies: BTreeMap<String, String>,
}

/// A dependency, written `["^3.0.1", "fast-uri@3.1.0"]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "(String, PackageId)", into = "(String, PackageId)")]
pub struct Edge {
    /// What was asked for.
    pub range: String,
    /// What it resolved to.
    pub package: PackageId,
}

impl Lock {
    /// The lock of these libraries, whose `registry.bin` is `registry`.
    pub fn new(
        registry: &[u8],
        bundler: Option<Bundler>,
        libraries: BTreeMap<String, Library>,
    ) -> Self {
        let engine = sandbox_runtime::ENGINE.to_owned();
        let Digests { sha256, index_sha256 } =
            Registry::digests(registry).expect("this tool encoded it");
        let registry = RegistryDigest { engine, sha256, index_sha256 };
        Self { format: FORMAT, registry, bundler, libraries }
    }

    /// A lock with no libraries.
    pub fn empty() -> Self {
        Self::new(&Registry::encode(&[]), None, BTreeMap::new())
    }

    /// The file's text.
    pub fn to_toml(&self) -> String {
        format!("{HEADER}{}", toml::to_string(self).expect("a lock holds only tables and strings"))
    }
}

impl Bundler {
    /// Whether the platforms' hashes are those that the tool wrote.
    pub fn is_sealed(&self) -> bool {
        self.platforms_sha256 == seal(&self.platforms)
    }
}

impl Library {
    /// The [`seal`] of a tree's hashes.
    pub fn seal_of(packages: &BTreeMap<PackageId, Package>) -> String {
        seal(packages.iter().map(|(id, package)| (id, &package.integrity)))
    }

    /// Whether the packages' hashes are those that the tool wrote.
    pub fn is_sealed(&self) -> bool {
        self.packages_sha256 == Self::seal_of(&self.packages)
    }
}

/// One digest over a list of tarball hashes. It lets `check` notice an edited hash without the
/// tarball: offline, or for another platform's bundler.
pub fn seal<'a>(hashes: impl IntoIterator<Item = (impl Display, &'a Integrity)>) -> String {
    sha256(hashes.into_iter().map(|(name, hash)| format!("{name} {hash}\n")).collect::<String>())
}

impl From<(String, PackageId)> for Edge {
    fn from((range, package): (String, PackageId)) -> Self {
        Self { range, package }
    }
}

impl From<Edge> for (String, PackageId) {
    fn from(edge: Edge) -> Self {
        (edge.range, edge.package)
    }
}
