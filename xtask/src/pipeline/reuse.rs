//! Takes libraries from `dist/` instead of building them, so that an upgrade costs one library.

use std::collections::BTreeMap;

use sandbox_runtime::Registry;

use super::folder::Folder;
use super::library::{Compiled, Origin};
use super::{Job, bundler};
use crate::lock;
use crate::manifest::Library;
use crate::parallel;
use crate::project::paths;
use crate::snapshot::Snapshot;

/// The libraries whose inputs are as the lock records them, and whose output is too. Anything
/// missing or doubtful is simply left to be built.
pub fn unchanged(job: &Job) -> BTreeMap<String, Compiled> {
    let libraries = verified_registry(job).map(|registry| registry.libraries()).unwrap_or_default();
    let reused = parallel::map(libraries, |built| {
        let library = job.manifest.libraries.get(&built.name)?;
        let locked = job.pipeline.locked.lock.libraries.get(&built.name)?;
        if job.options.targets.contains(&built.name) || !has_same_inputs(job, library, locked) {
            return None;
        }
        let origin = Origin::Reused(matching_snapshot(job, &built, locked)?);
        Some((
            library.name.clone(),
            Compiled { locked: locked.clone(), for_runtime: built, origin },
        ))
    });
    reused.into_iter().flatten().collect()
}

fn verified_registry(job: &Job) -> Option<Registry> {
    let file = &job.pipeline.locked;
    let has_others = job.manifest.libraries.keys().any(|name| !job.options.targets.contains(name));
    if !job.options.reuse || !has_others || file.conflicted || bundler::current(job).is_none() {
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

/// The registry's digest vouches for the bytecode. The files beside it are only looked over: nothing
/// runs them, and `check` compares them in full.
fn matching_snapshot(
    job: &Job,
    built: &sandbox_runtime::Library,
    locked: &lock::Library,
) -> Option<Snapshot> {
    let (project, name) = (&job.pipeline.project, &built.name);
    let snapshot = Snapshot::read(project, name)?;
    let matches = built.version == locked.version.to_string()
        && built.modules == locked.modules
        && built.dynamic_code == locked.dynamic_code
        && snapshot.version == locked.version
        && project.size_of(&paths::bundle(name)) == Some(snapshot.size.bundle)
        && project.size_of(&paths::notices(name)).is_some();
    matches.then_some(snapshot)
}
