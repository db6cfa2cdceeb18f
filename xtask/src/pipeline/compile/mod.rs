//! Step 3: from a [`BundledLibrary`] to a [`CompiledLibrary`], and from all of those to
//! `registry.bin`.

mod compiled;
mod reuse;

use sandbox_runtime::{Library, Registry};

pub use compiled::{BytecodeOrigin, CompiledLibraries, CompiledLibrary};
pub use reuse::reuse;

use super::bundle::BundledLibrary;
use super::engine;
use crate::model::integrity::sha256;
use crate::model::lock::{Lock, LockedBundler, LockedLibrary};
use crate::model::pinned_library::PinnedLibrary;
use crate::model::problem::Problem;

pub fn compile(
    library: &PinnedLibrary,
    bundled: BundledLibrary,
) -> Result<CompiledLibrary, Problem> {
    let bytecode = engine::compile(&library.name, &bundled.contents.bundle)?;
    let locked = LockedLibrary {
        version: library.version.clone(),
        modules: library.modules.clone(),
        bundle_for: bundled.bundle_for,
        dynamic_code: library.dynamic_code,
        overrides: library.overrides.clone(),
        peers: bundled.peers,
        peer_imports: bundled.peer_imports,
        shared_modules: bundled.shared_modules,
        packages_sha256: LockedLibrary::digest_of_packages(&bundled.packages),
        bundle_sha256: sha256(&bundled.contents.bundle),
        bytecode_sha256: sha256(&bytecode),
        files: bundled.own_scripts,
        packages: bundled.packages,
    };
    let for_runtime = Library {
        name: library.name.clone(),
        version: library.version.to_string(),
        modules: library.modules.clone(),
        peers: locked.peers.iter().cloned().collect(),
        dynamic_code: library.dynamic_code,
        bytecode,
    };
    Ok(CompiledLibrary { locked, for_runtime, origin: BytecodeOrigin::Compiled(bundled.contents) })
}

/// The bytes of `registry.bin`, and the lock that describes them.
pub fn link(compiled: &CompiledLibraries, bundler: Option<LockedBundler>) -> (Vec<u8>, Lock) {
    (Registry::encode(&compiled.for_runtime), Lock::new(bundler, compiled.locked.clone()))
}
