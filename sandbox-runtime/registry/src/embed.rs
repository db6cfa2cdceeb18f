//! Building a project's registry into a program.

use std::path::Path;
use std::{env, fs};

use sha2::{Digest, Sha256};

use crate::project::{LOCK_PATH, REGISTRY_PATH};
use crate::registry::Registry;

/// For `build.rs`: checks the registry of the project in `root`, a path from the crate's folder,
/// and readies it for [`include_registry!`](crate::include_registry).
///
/// A missing or stale `vendored/dist/` fails the build, with the command that mends it.
pub fn embed_registry(root: impl AsRef<Path>) {
    let root = root.as_ref();
    for file in [LOCK_PATH, REGISTRY_PATH] {
        println!("cargo::rerun-if-changed={}", root.join(file).display());
    }
    let embed = || -> Result<(), Box<dyn std::error::Error>> {
        let checked = Registry::encode(&Registry::open_project(root)?.libraries());
        let digest = hex::encode(Sha256::digest(&checked));
        // The program includes a copy, so that a `regen` during the build cannot change the bytes.
        fs::write(Path::new(&env::var("OUT_DIR")?).join("registry.bin"), checked)?;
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
            env!("VENDORED_REGISTRY_SHA256", "call `sandbox_registry::embed_registry` in build.rs"),
        )
    };
}
