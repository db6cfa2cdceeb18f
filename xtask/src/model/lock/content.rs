//! The lock's tables.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use nodejs_semver::Version;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::release::LockedRelease;
use super::shipped::ShippedPackage;
use crate::model::bundle_for::BundleFor;
use crate::model::format::LOCK_FORMAT;
use crate::model::integrity::{Integrity, sha256};
use crate::model::package_id::PackageId;
use crate::model::patch::LockedPatch;
use crate::model::provenance::ProvenanceRecord;

const HEADER: &str = "# Written by `cargo vendored`. Commit it; do not edit it.\n";

/// The lock's content. It holds names, versions and hashes, never a registry's address.
///
/// No value may depend on two unrelated libraries, or branches that upgrade them would conflict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lock {
    /// The file's format.
    pub format: u32,
    /// What holds for the whole of `registry.bin`.
    pub registry: LockedRegistry,
    /// Absent until the first library is built.
    pub bundler: Option<LockedBundler>,
    /// By package name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub libraries: BTreeMap<String, LockedLibrary>,
}

/// The table `[registry]`. Format 1 also had digests of the whole file here, which are ignored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LockedRegistry {
    /// The fingerprint of the engine that compiled the bytecode.
    pub engine: String,
}

/// The pinned esbuild.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct LockedBundler {
    /// Its version.
    pub esbuild: Version,
    /// The [`digest_of_hashes`] of `platforms` and `provenance`.
    pub platforms_sha256: String,
    /// The tarball of `@esbuild/<platform>`, by platform.
    pub platforms: BTreeMap<String, Integrity>,
    /// Who built `esbuild` and each platform's package, by the package's name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub provenance: BTreeMap<String, ProvenanceRecord>,
}

/// One library, from its tarballs to its bytecode. The runtime checks `registry.bin` against
/// `version`, `modules`, `dynamic_code`, `peers` and `bytecode_sha256`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct LockedLibrary {
    /// The pin that was built.
    pub version: Version,
    /// Specifiers that plugins may require.
    pub modules: Vec<String>,
    /// Which build of its packages the bundle took.
    #[serde(default = "format_1_bundle")]
    pub bundle_for: BundleFor,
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
    /// The [`digest_of_hashes`] of the hashes and the provenance in `packages`.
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
    pub packages: BTreeMap<PackageId, LockedPackage>,
}

/// One tarball in a library's tree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct LockedPackage {
    /// Of the tarball.
    pub integrity: Integrity,
    /// As its package.json declares it.
    pub license: Option<String>,
    /// Whether any of its code reaches the bundle.
    pub bundled: bool,
    /// Who built it. `None` if no registry had shown that when it was locked.
    pub provenance: Option<ProvenanceRecord>,
    /// The packages inside its tarball. `None` in a lock of 0.1.0, which did not look.
    pub ships: Option<Vec<ShippedPackage>>,
    /// The patches applied to its files, in their order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub patches: Vec<LockedPatch>,
    /// The install scripts that it has, by name. None is ever run.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub install_scripts: BTreeMap<String, String>,
    /// By the name that it imports them under.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub dependencies: BTreeMap<String, LockedDependency>,
    /// The range that it asks of each peer, whether that is shared, bundled or absent.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub peer_dependencies: BTreeMap<String, String>,
}

/// A dependency, written `["^3.0.1", "fast-uri@3.1.0"]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "(String, PackageId)", into = "(String, PackageId)")]
pub struct LockedDependency {
    /// What the package asked for, whatever `overrides` made of that.
    pub range: String,
    /// What it resolved to.
    pub package: PackageId,
}

impl Lock {
    /// The lock of these libraries, which this tool's engine compiled.
    pub fn new(bundler: Option<LockedBundler>, libraries: BTreeMap<String, LockedLibrary>) -> Self {
        let registry = LockedRegistry { engine: sandbox_runtime::ENGINE.to_owned() };
        Self { format: LOCK_FORMAT, registry, bundler, libraries }
    }

    /// A lock with no libraries.
    pub fn empty() -> Self {
        Self::new(None, BTreeMap::new())
    }

    /// Whether any library's tree holds the release.
    pub fn has(&self, id: &PackageId) -> bool {
        self.libraries.values().any(|library| library.packages.contains_key(id))
    }

    /// The releases of a package, in any library's tree.
    pub fn releases_of(&self, name: &str) -> BTreeSet<&PackageId> {
        let packages = self.libraries.values().flat_map(|library| library.packages.keys());
        packages.filter(|id| id.name == name).collect()
    }

    /// The file's text. Git takes changes that touch for a conflict, so each library ends with a line
    /// that never changes.
    pub fn to_toml(&self) -> String {
        let (registry, bundler) = (self.registry.clone(), self.bundler.clone());
        let head = Self { format: self.format, registry, bundler, libraries: BTreeMap::new() };
        let libraries = self.libraries.iter().map(|(name, library)| {
            let tables = BTreeMap::from([("libraries", BTreeMap::from([(name, library)]))]);
            format!("\n{}# End of {name}\n", tables_as_toml(&tables))
        });
        [HEADER.to_owned(), tables_as_toml(&head)].into_iter().chain(libraries).collect()
    }
}

fn tables_as_toml(tables: &impl Serialize) -> String {
    toml::to_string(tables).expect("a lock holds only tables and strings")
}

impl LockedBundler {
    /// A bundler with no provenance yet.
    pub fn new(esbuild: Version, platforms: BTreeMap<String, Integrity>) -> Self {
        let platforms_sha256 = digest_of_hashes(&platforms, []);
        Self { esbuild, platforms_sha256, platforms, provenance: BTreeMap::new() }
    }

    /// Whether the platforms' hashes and provenance are those that the tool wrote.
    pub fn has_intact_hashes(&self) -> bool {
        self.platforms_sha256 == digest_of_hashes(&self.platforms, &self.provenance)
    }

    pub fn set_provenance(&mut self, records: BTreeMap<String, ProvenanceRecord>) {
        self.platforms_sha256 = digest_of_hashes(&self.platforms, &records);
        self.provenance = records;
    }

    /// `esbuild`, then each platform's package.
    pub fn releases(&self) -> Vec<LockedRelease<'_>> {
        let release = |name: &str, integrity| LockedRelease {
            id: PackageId::new(name, &self.esbuild),
            integrity,
            record: self.provenance.get(name),
        };
        let platforms = self.platforms.iter();
        let platforms = platforms.map(|(it, hash)| release(&format!("@esbuild/{it}"), Some(hash)));
        [release("esbuild", None)].into_iter().chain(platforms).collect()
    }
}

impl LockedLibrary {
    /// The [`digest_of_hashes`] of a tree's hashes.
    pub fn digest_of_packages(packages: &BTreeMap<PackageId, LockedPackage>) -> String {
        digest_of_hashes(
            packages.iter().map(|(id, package)| (id, &package.integrity)),
            packages.iter().filter_map(|(id, package)| Some((id, package.provenance.as_ref()?))),
        )
    }

    pub fn set_provenance(&mut self, mut records: BTreeMap<PackageId, ProvenanceRecord>) {
        for (id, package) in &mut self.packages {
            package.provenance = records.remove(id);
        }
        self.packages_sha256 = Self::digest_of_packages(&self.packages);
    }

    pub fn releases(&self) -> Vec<LockedRelease<'_>> {
        let releases = self.packages.iter().map(|(id, package)| LockedRelease {
            id: id.clone(),
            integrity: Some(&package.integrity),
            record: package.provenance.as_ref(),
        });
        releases.collect()
    }

    /// Each shipped package, with the package whose tarball holds it.
    pub fn shipped(&self) -> impl Iterator<Item = (&PackageId, &ShippedPackage)> {
        self.packages.iter().flat_map(|(id, it)| it.ships.iter().flatten().map(move |it| (id, it)))
    }

    /// Whether the lock says of every tarball what it ships.
    pub fn lists_shipped(&self) -> bool {
        self.packages.values().all(|package| package.ships.is_some())
    }

    /// Whether the packages' hashes and provenance are those that the tool wrote.
    pub fn has_intact_hashes(&self) -> bool {
        self.packages_sha256 == Self::digest_of_packages(&self.packages)
    }
}

/// Every bundle of format 1 was for a browser.
fn format_1_bundle() -> BundleFor {
    BundleFor::Browser
}

/// One digest over tarballs' hashes and provenance. It lets `check` notice an edit without the
/// tarball or its attestation: offline, or for another platform's bundler.
fn digest_of_hashes<'a, Name: Display>(
    hashes: impl IntoIterator<Item = (Name, &'a Integrity)>,
    records: impl IntoIterator<Item = (Name, &'a ProvenanceRecord)>,
) -> String {
    let hashes = hashes.into_iter().map(|(name, hash)| format!("{name} {hash}\n"));
    let records = records.into_iter().map(|(name, record)| format!("{name} {}\n", json!(record)));
    sha256(hashes.chain(records).collect::<String>())
}

impl From<(String, PackageId)> for LockedDependency {
    fn from((range, package): (String, PackageId)) -> Self {
        Self { range, package }
    }
}

impl From<LockedDependency> for (String, PackageId) {
    fn from(edge: LockedDependency) -> Self {
        (edge.range, edge.package)
    }
}
