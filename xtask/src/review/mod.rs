//! What a person needs to judge the registry: what an upgrade changes, which advisories apply, and
//! a bill of materials.

pub mod audit;
mod baseline;
mod changes;
mod mend;
mod packages;
mod render;
pub mod sbom;
mod source;
mod wording;

use std::collections::BTreeSet;

use serde::Serialize;

pub use render::Format;

use crate::lock::Lock;
use crate::pipeline::{Build, Pipeline};
use crate::problem::{Failure, Problem};
use crate::project::{Project, paths};
use baseline::Baseline;
use changes::LibraryChange;

/// How a [`Build`] differs from what the lock records.
#[derive(Serialize)]
pub struct Review {
    ok: bool,
    libraries: Vec<LibraryChange>,
    problems: Vec<Problem>,
}

impl Review {
    /// Compares `targets`, and any other library that changed. `problems` are what stops the
    /// upgrade. This reads the old snapshots, so it must come before the build is committed.
    pub fn new(
        pipeline: &Pipeline,
        build: &Build,
        targets: &BTreeSet<String>,
        problems: &[Problem],
    ) -> Result<Self, Failure> {
        let names = changed(pipeline, build, targets);
        Ok(Self::against(&Baseline::recorded(pipeline, &names)?, build, &names, problems))
    }

    /// As [`Review::new`], with the source diffs. Those take a build of the locked versions.
    pub fn with_sources(
        pipeline: &Pipeline,
        build: &Build,
        targets: &BTreeSet<String>,
        problems: &[Problem],
    ) -> Result<Self, Failure> {
        let names = changed(pipeline, build, targets);
        Ok(Self::against(&Baseline::rebuilt(pipeline, &names)?, build, &names, problems))
    }

    fn against(
        baseline: &Baseline,
        build: &Build,
        names: &BTreeSet<String>,
        problems: &[Problem],
    ) -> Self {
        let libraries = names.iter().map(|name| LibraryChange::new(name, baseline, build));
        Self { ok: problems.is_empty(), libraries: libraries.collect(), problems: problems.into() }
    }
}

fn changed(pipeline: &Pipeline, build: &Build, targets: &BTreeSet<String>) -> BTreeSet<String> {
    let before = &pipeline.locked.lock.libraries;
    let after = build.lock.libraries.iter();
    after
        .filter(|(name, library)| targets.contains(*name) || before.get(*name) != Some(library))
        .map(|(name, _)| name.clone())
        .collect()
}

/// The lock, if it is of the pins in `registry.toml`. Any other would describe the wrong packages.
pub fn current_lock(project: &Project) -> Result<Lock, Failure> {
    let file = project.require_lock()?;
    let stale = project.manifest.libraries.values().filter_map(|library| {
        let locked = file.lock.libraries.get(&library.name);
        let moved = locked.is_none_or(|locked| locked.version != library.version);
        let message = format!("{} does not have {} {}", paths::LOCK, library.name, library.version);
        let problem = Problem::unable("stale", message).hint("run `cargo vendored regen` first");
        moved.then(|| problem.about(library))
    });
    Failure::unless_empty(file.conflict().into_iter().chain(stale).collect())?;
    Ok(file.lock)
}
