//! Where each file lives, from the project's root.

use super::package_id::PackageId;

/// What a person decides.
pub const MANIFEST: &str = "registry.toml";
/// Holds everything but `registry.toml`.
pub const VENDORED: &str = "vendored";
/// The lock.
pub const LOCK: &str = "vendored/registry.lock";
/// Holds the built output.
pub const DIST: &str = "vendored/dist";
/// The file that the runtime opens.
pub const REGISTRY: &str = "vendored/dist/registry.bin";
/// Holds the team's own patches.
pub const PATCHES: &str = "vendored/patches";
/// The name of a library's regression suite.
pub const SUITE: &str = "regression.test.js";

/// A library's own folder.
pub fn folder(library: &str) -> String {
    format!("{VENDORED}/{library}")
}

/// A library's regression suite.
pub fn suite(library: &str) -> String {
    format!("{}/{SUITE}", folder(library))
}

/// A library's snapshot.
pub fn snapshot(library: &str) -> String {
    format!("{}/snapshot.toml", folder(library))
}

/// The team's own patch of a release.
pub fn patch(id: &PackageId) -> String {
    format!("{PATCHES}/{id}.patch")
}

/// A library's readable bundle.
pub fn bundle(library: &str) -> String {
    format!("{DIST}/{library}.js")
}

/// The licence texts of the packages in a library's bundle.
pub fn notices(library: &str) -> String {
    format!("{DIST}/{library}.NOTICES.txt")
}

/// Whether `path` is built output, and not a file that version control must hold.
pub fn is_dist(path: &str) -> bool {
    std::path::Path::new(path).starts_with(DIST)
}
