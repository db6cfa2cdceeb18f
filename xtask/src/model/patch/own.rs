//! The team's own patches.

use std::collections::BTreeMap;

use super::file::Patch;
use crate::model::package_id::PackageId;

/// What `vendored/patches` holds.
#[derive(Clone, Default)]
pub struct OwnPatches {
    pub by_package: BTreeMap<PackageId, Patch>,
    /// Files that look like patches, and whose names give no release.
    pub misnamed: Vec<String>,
}

impl OwnPatches {
    /// Sets the patch of one release.
    pub fn insert(&mut self, id: &PackageId, saved: &[u8]) {
        self.by_package.insert(id.clone(), Patch::own(id, saved));
    }
}
