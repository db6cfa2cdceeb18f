//! Where a project keeps its registry, and what its lock says of it.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::error::RegistryError;

pub(crate) const LOCK_PATH: &str = "vendored/registry.lock";
pub(crate) const REGISTRY_PATH: &str = "vendored/dist/registry.bin";

/// The nearest folder at or above `start` that holds `registry.toml`.
pub fn find_project(start: &Path) -> Option<PathBuf> {
    start.ancestors().find(|folder| folder.join("registry.toml").is_file()).map(Path::to_owned)
}

/// What the lock records of a registry file, in hex.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Digests {
    /// Of the whole file.
    pub sha256: String,
    /// Of the file up to the end of its index, followed by `sha256`.
    pub index_sha256: String,
}

pub(crate) fn locked_digests(root: &Path) -> Result<Digests, RegistryError> {
    #[derive(Deserialize)]
    struct RegistryTable {
        registry: Digests,
    }
    let path = root.join(LOCK_PATH);
    let unusable = |cause: String| RegistryError::Lock { path: path.clone(), cause };
    let text = fs::read_to_string(&path).map_err(|error| unusable(error.to_string()))?;
    let lock: RegistryTable =
        toml::from_str(&text).map_err(|error| unusable(error.message().into()))?;
    Ok(lock.registry)
}
