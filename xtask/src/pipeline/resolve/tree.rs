//! A library's dependency tree.

use std::collections::{BTreeMap, BTreeSet};

use super::fetcher::FetchedPackage;
use crate::model::lock::LockedDependency;
use crate::model::package_id::PackageId;
use crate::model::patch::LockedPatch;

/// Every package that a library's bundle may draw on.
pub struct DependencyTree {
    pub root: PackageId,
    pub packages: BTreeMap<PackageId, TreePackage>,
    /// Vendored libraries that the tree shares instead of holding a copy.
    pub peers: BTreeSet<String>,
}

pub struct TreePackage {
    /// Its files have `patches` applied; its hash is that of the tarball.
    pub fetched: FetchedPackage,
    pub patches: Vec<LockedPatch>,
    pub dependencies: BTreeMap<String, LockedDependency>,
}

impl DependencyTree {
    /// Names that the tree may import and does not hold: shared peers, and whatever is optional.
    pub fn outside(&self) -> BTreeSet<&str> {
        let declared = self.packages.values().map(|entry| &entry.fetched.package.package_json);
        let optional =
            declared.flat_map(|m| m.optional_dependencies.keys().chain(&m.optional_peers));
        let held = |name: &String| {
            *name == self.root.name
                || self.packages.values().any(|entry| entry.dependencies.contains_key(name))
        };
        optional.filter(|name| !held(name)).chain(&self.peers).map(String::as_str).collect()
    }

    /// Each package, with what its dependencies resolved to.
    pub fn edges(&self) -> impl Iterator<Item = (&PackageId, &BTreeMap<String, LockedDependency>)> {
        self.packages.iter().map(|(id, entry)| (id, &entry.dependencies))
    }

    /// Each package, with its `peerDependencies`.
    pub fn peer_ranges(&self) -> impl Iterator<Item = (&PackageId, &BTreeMap<String, String>)> {
        self.packages
            .iter()
            .map(|(id, entry)| (id, &entry.fetched.package.package_json.peer_dependencies))
    }
}
