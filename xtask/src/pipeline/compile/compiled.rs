//! Libraries as bytecode.

use std::collections::BTreeMap;

use sandbox_runtime::Library;

use crate::model::lock::LockedLibrary;
use crate::model::snapshot::Snapshot;
use crate::pipeline::bundle::BundleContents;

/// A library's bytecode and its entry in the lock.
pub struct CompiledLibrary {
    pub locked: LockedLibrary,
    pub for_runtime: Library,
    pub origin: BytecodeOrigin,
}

pub enum BytecodeOrigin {
    /// Compiled in this build, from this bundle.
    Compiled(BundleContents),
    /// Taken from `dist/`, with the snapshot on disk.
    Reused(Snapshot),
}

/// The parts of every [`CompiledLibrary`], in the order of their names.
#[derive(Default)]
pub struct CompiledLibraries {
    pub locked: BTreeMap<String, LockedLibrary>,
    pub for_runtime: Vec<Library>,
    pub origins: BTreeMap<String, BytecodeOrigin>,
}

impl From<BTreeMap<String, CompiledLibrary>> for CompiledLibraries {
    fn from(libraries: BTreeMap<String, CompiledLibrary>) -> Self {
        let mut all = Self::default();
        for (name, compiled) in libraries {
            all.locked.insert(name.clone(), compiled.locked);
            all.for_runtime.push(compiled.for_runtime);
            all.origins.insert(name, compiled.origin);
        }
        all
    }
}
