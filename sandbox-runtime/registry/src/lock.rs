//! What a project's lock says of its registry.
//!
//! The lock has no digest of the whole file, on which any two branches would conflict. It repeats
//! each library's entry of the index instead, and that entry has the digest of the bytecode.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::Deserialize;

use crate::engine::ENGINE;
use crate::error::RegistryError;
use crate::format::IndexEntry;
use crate::library::LibraryOutline;
use crate::project::LOCK_PATH;

/// A lock that is for this engine.
#[derive(Deserialize)]
pub(crate) struct Lock {
    registry: LockedRegistry,
    #[serde(default)]
    libraries: BTreeMap<String, LockedLibrary>,
}

#[derive(Deserialize)]
struct LockedRegistry {
    engine: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct LockedLibrary {
    version: String,
    modules: Vec<String>,
    #[serde(default)]
    peers: Vec<String>,
    #[serde(default)]
    dynamic_code: bool,
    bytecode_sha256: String,
}

impl Lock {
    pub(crate) fn read(root: &Path) -> Result<Self, RegistryError> {
        let path = root.join(LOCK_PATH);
        let unusable = |cause: String| RegistryError::Lock { path: path.clone(), cause };
        let text = fs::read_to_string(&path).map_err(|error| unusable(error.to_string()))?;
        let lock: Self = toml::from_str(&text).map_err(|error| unusable(error.message().into()))?;
        // The file names its engine too, but only the lock can say which one its digests are for.
        if lock.registry.engine != ENGINE {
            return Err(RegistryError::Engine { found: lock.registry.engine });
        }
        Ok(lock)
    }

    /// Fails unless `index` has the lock's libraries and no other, each once and as locked.
    pub(crate) fn check(mut self, index: &[IndexEntry]) -> Result<(), RegistryError> {
        let stale = |cause| Err(RegistryError::Stale { cause });
        for entry in index {
            let name = &entry.outline.name;
            match self.libraries.remove(name) {
                Some(locked) if locked.describes(entry) => {}
                Some(_) => return stale(format!("its {name:?} is not the one in the lock")),
                None => return stale(format!("it holds {name:?}, and the lock does not")),
            }
        }
        self.libraries.keys().next().map_or(Ok(()), |name| stale(format!("it lacks {name:?}")))
    }
}

impl LockedLibrary {
    fn describes(&self, entry: &IndexEntry) -> bool {
        // Every field is named, so that a new one cannot go unchecked.
        let LibraryOutline { name: _, version, modules, peers, dynamic_code } = &entry.outline;
        self.version == *version
            && self.modules == *modules
            && self.peers == *peers
            && self.dynamic_code == *dynamic_code
            && self.bytecode_sha256 == hex::encode(entry.bytecode_sha256)
    }
}
