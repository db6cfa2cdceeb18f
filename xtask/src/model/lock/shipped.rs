//! A package inside another's tarball.

use std::fmt;

use nodejs_semver::Version;
use serde::{Deserialize, Serialize};

use crate::model::package_id::PackageId;

/// A package that comes inside a tarball of the tree, under that tarball's hash.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ShippedPackage {
    /// From the tarball's root.
    pub folder: String,
    /// As its package.json has it, or else as its folder does.
    pub name: String,
    /// `None` if its package.json has none, so that it is no release.
    pub version: Option<Version>,
    /// What the tarball's packages ask of it, if any declares it.
    pub range: Option<String>,
    /// As its package.json declares it.
    pub license: Option<String>,
    /// Whether any of its code reaches the bundle.
    pub bundled: bool,
}

impl ShippedPackage {
    /// The release that it says it is.
    pub fn id(&self) -> Option<PackageId> {
        Some(PackageId::new(&self.name, self.version.as_ref()?))
    }
}

impl fmt::Display for ShippedPackage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.id().map_or_else(|| self.name.clone(), String::from))
    }
}
