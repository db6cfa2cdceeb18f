//! Where a project keeps its registry.

use std::path::{Path, PathBuf};

pub(crate) const LOCK_PATH: &str = "vendored/registry.lock";
pub(crate) const REGISTRY_PATH: &str = "vendored/dist/registry.bin";

/// The nearest folder at or above `start` that holds `registry.toml`.
pub fn find_project(start: &Path) -> Option<PathBuf> {
    start.ancestors().find(|folder| folder.join("registry.toml").is_file()).map(Path::to_owned)
}
