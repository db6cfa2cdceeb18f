//! Takes libraries from `dist/` instead of building them, so that an upgrade costs one library.

use std::collections::BTreeMap;

use sandbox_runtime::Registry;

use super::folder::Folder;
use super::library::{Compiled, Origin};
use super::{Job, bundler};
use crate::lock;
use crate::manifest::Library;
use crate::project::{paths, sha256};
use crate::snapshot::Snapshot;

/// The libraries whose inputs are as the lock records them, and whose output is too. Anything
/// missing or doubtful is simply left to be built.
pub fn unchanged(job: &Job) -> BTreeMap<String, Compiled> {
    let libraries = verified_registry(job).map(|registry| registry.libraries()).unwrap_or_default();
    let reused = libraries.into_iter().filter_map(|built| {
        let library = job.manifest.libraries.get(&built.name)?;
        let locked = job.pipeline.locked.lock.libraries.get(&built.name)?;
        if job.options.targets.contains(&built.name) || !has_same_inputs(job, library, locked) {
            return None;
        }
        let snapshot = intact_output(job, &built, locked)?;
        let origin = Origin::Reused(snapshot);
        Some((built.name, Compiled { locked: locked.clone(), bytecode: built.bytecode, origin }))
    });
    reused.collect()
}

fn verified_registry(job: &Job) -> Option<Registry> {
    let file = &job.pipeline.locked;
    if !job.options.reuse || file.conflicted || bundler::current(job).is_none() {
        return None;
    }
    Registry::open(job.pipeline.project.root.join(paths::REGISTRY), &file.lock.registry.sha256).ok()
}

fn has_same_inputs(job: &Job, library: &Library, locked: &lock::Library) -> bool {
    let mut wanted_peers =
        locked.packages.values().flat_map(|package| package.peer_dependencies.keys());
    let is_vendored =
        |name: &String| *name != library.name && job.manifest.libraries.contains_key(name);
    let files = Folder::read(&job.pipeline.project, &library.name)
        .map(|folder| folder.hashes(|name| locked.files.contains_key(name)));
    locked.version == library.version
        && locked.modules == library.modules
        && locked.dynamic_code == library.dynamic_code
        && locked.overrides == library.overrides
        && locked.is_sealed()
        && wanted_peers.all(|name| is_vendored(name) == locked.peers.contains(name))
        && files.is_ok_and(|files| files == locked.files)
}

fn intact_output(
    job: &Job,
    built: &sandbox_runtime::Library,
    locked: &lock::Library,
) -> Option<Snapshot> {
    let (project, name) = (&job.pipeline.project, &built.name);
    let intact = sha256(&built.bytecode) == locked.bytecode_sha256
        && sha256(project.read_bytes(&paths::bundle(name)).ok()??) == locked.bundle_sha256
        && project.root.join(paths::notices(name)).exists();
    Snapshot::read(project, name).filter(|snapshot| intact && snapshot.version == locked.version)
}
