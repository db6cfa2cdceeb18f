//! Taking a project's registry, at run time or at compile time, with the digest from its lock.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde::Deserialize;

use super::{Digests, Registry, RegistryError, partial};
use crate::Grants;

const LOCK: &str = "vendored/registry.lock";
const REGISTRY: &str = "vendored/dist/registry.bin";

impl Registry {
    /// Opens the registry of the project in `root`, the folder that holds `registry.toml`.
    pub fn open_project(root: impl AsRef<Path>) -> Result<Self, RegistryError> {
        let root = root.as_ref();
        Self::open(root.join(REGISTRY), &locked_digests(root)?.sha256)
    }

    /// The same with only the libraries that `grants` reach, so that the time hardly grows with
    /// the rest. Damage anywhere in the file is still an error.
    pub fn open_project_for(
        root: impl AsRef<Path>,
        grants: &Grants,
    ) -> Result<Self, RegistryError> {
        let root = root.as_ref();
        partial::open(&root.join(REGISTRY), &locked_digests(root)?, grants)
    }
}

/// The nearest folder at or above `start` that holds `registry.toml`.
pub fn find_project(start: &Path) -> Option<PathBuf> {
    start.ancestors().find(|folder| folder.join("registry.toml").is_file()).map(Path::to_owned)
}

/// For `build.rs`: checks the registry of the project in `root`, a path from the crate's folder,
/// and readies it for [`include_registry!`](crate::include_registry).
///
/// A missing or stale `vendored/dist/` fails the build, with the command that mends it.
pub fn embed_registry(root: impl AsRef<Path>) {
    let root = root.as_ref();
    for file in [LOCK, REGISTRY] {
        println!("cargo::rerun-if-changed={}", root.join(file).display());
    }
    let embed = || -> Result<(), Box<dyn std::error::Error>> {
        let digest = locked_digests(root)?.sha256;
        let checked = Registry::open(root.join(REGISTRY), &digest)?;
        // A copy, so that a `regen` during the build cannot part the bytes from their digest.
        fs::write(Path::new(&env::var("OUT_DIR")?).join("registry.bin"), checked.bytes())?;
        println!("cargo::rustc-env=VENDORED_REGISTRY_SHA256={digest}");
        Ok(())
    };
    if let Err(error) = embed() {
        println!("cargo::error={}", error.to_string().replace('\n', " "));
    }
}

/// The registry that [`embed_registry`] readied in this crate's `build.rs`, as a
/// `Result<Registry, RegistryError>`.
#[macro_export]
macro_rules! include_registry {
    () => {
        $crate::Registry::from_bytes(
            &include_bytes!(concat!(env!("OUT_DIR"), "/registry.bin"))[..],
            env!("VENDORED_REGISTRY_SHA256", "call `sandbox_runtime::embed_registry` in build.rs"),
        )
    };
}

fn locked_digests(root: &Path) -> Result<Digests, RegistryError> {
    #[derive(Deserialize)]
    struct Lock {
        registry: Digests,
    }
    let path = root.join(LOCK);
    let unusable = |cause: String| RegistryError::Lock { path: path.clone(), cause };
    let text = fs::read_to_string(&path).map_err(|error| unusable(error.to_string()))?;
    let lock: Lock = toml::from_str(&text).map_err(|error| unusable(error.message().into()))?;
    Ok(lock.registry)
}
