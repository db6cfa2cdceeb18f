//! What an upgrade changes.

mod baseline;
mod changes;
mod packages;
mod source;

use std::collections::BTreeSet;

use serde::Serialize;

pub use changes::{AuthorityChange, BeforeAfter, ExportChange, LibraryChange};
pub use packages::{PackageChange, PackageFacts};
pub use source::{DiffSize, FileDiff};

use crate::model::lock::Lock;
use crate::model::problem::{Problem, Problems};
use crate::pipeline::{Build, Pipeline};
use baseline::Baseline;

/// How a [`Build`] differs from what the lock records.
#[derive(Serialize)]
pub struct Review {
    pub ok: bool,
    pub libraries: Vec<LibraryChange>,
    pub problems: Vec<Problem>,
}

impl Review {
    /// Compares `targets`, and any other library that changed. `problems` are what stops the
    /// upgrade. This reads the old snapshots, so it must come before the build is committed.
    pub fn new(
        pipeline: &Pipeline,
        build: &Build,
        targets: &BTreeSet<String>,
        problems: &[Problem],
    ) -> Result<Self, Problems> {
        let names = changed(&pipeline.stored.lock, &build.lock, targets);
        Ok(Self::against(&Baseline::recorded(pipeline, &names)?, pipeline, build, &names, problems))
    }

    /// As [`Review::new`], with the source diffs. Those take a build of the locked versions.
    pub fn with_sources(
        pipeline: &Pipeline,
        build: &Build,
        targets: &BTreeSet<String>,
        problems: &[Problem],
    ) -> Result<Self, Problems> {
        let names = changed(&pipeline.stored.lock, &build.lock, targets);
        Ok(Self::against(&Baseline::rebuilt(pipeline, &names)?, pipeline, build, &names, problems))
    }

    fn against(
        baseline: &Baseline,
        pipeline: &Pipeline,
        build: &Build,
        names: &BTreeSet<String>,
        problems: &[Problem],
    ) -> Self {
        let Pipeline { stored, client, .. } = pipeline;
        let libraries = names
            .iter()
            .map(|name| LibraryChange::new(name, &stored.lock, baseline, build, client));
        Self { ok: problems.is_empty(), libraries: libraries.collect(), problems: problems.into() }
    }
}

fn changed(before: &Lock, after: &Lock, targets: &BTreeSet<String>) -> BTreeSet<String> {
    let changed = after.libraries.iter().filter(|(name, library)| {
        targets.contains(*name) || before.libraries.get(*name) != Some(library)
    });
    changed.map(|(name, _)| name.clone()).collect()
}
