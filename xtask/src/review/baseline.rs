//! The "before" of a review: the libraries as the lock records them.

use std::collections::{BTreeMap, BTreeSet};

use crate::pipeline::{Options, Pipeline, Sources, Suites};
use crate::problem::{Failure, Problem};
use crate::snapshot::Snapshot;

/// A library that the lock lacks has neither snapshot nor sources.
pub struct Baseline<'a> {
    pub pipeline: &'a Pipeline,
    pub snapshots: BTreeMap<String, Snapshot>,
    pub sources: BTreeMap<String, Sources>,
}

impl<'a> Baseline<'a> {
    /// From the snapshots on disk. If one is lost or of another version, from a rebuild.
    pub fn recorded(pipeline: &'a Pipeline, names: &BTreeSet<String>) -> Result<Self, Failure> {
        let locked = pipeline.locked.lock.libraries.iter();
        let on_disk = locked.filter(|(name, _)| names.contains(*name)).map(|(name, library)| {
            let snapshot = Snapshot::read(&pipeline.project, name)?;
            (snapshot.version == library.version).then(|| (name.clone(), snapshot))
        });
        let snapshots = match on_disk.collect() {
            Some(snapshots) => snapshots,
            None => Self::rebuilt(pipeline, names)?.snapshots,
        };
        Ok(Self { pipeline, snapshots, sources: BTreeMap::new() })
    }

    /// From a build of the locked versions, whatever the pins have been edited to.
    pub fn rebuilt(pipeline: &'a Pipeline, names: &BTreeSet<String>) -> Result<Self, Failure> {
        let mut manifest = pipeline.project.manifest.clone();
        manifest.libraries.retain(|name, library| {
            let locked = pipeline.locked.lock.libraries.get(name);
            locked.is_some_and(|locked| {
                library.version = locked.version.clone();
                library.modules = locked.modules.clone();
                library.overrides = locked.overrides.clone();
                true
            })
        });
        let options = Options {
            targets: names.clone(),
            reuse: true,
            suites: Suites::None,
            ..Options::default()
        };
        let build = pipeline.build(&manifest, &options).map_err(|failure| Failure {
            problems: failure.problems.into_iter().map(of_the_old_version).collect(),
        })?;
        let mut baseline = Self { pipeline, snapshots: BTreeMap::new(), sources: BTreeMap::new() };
        for (name, built) in build.libraries {
            baseline.sources.extend(built.sources.map(|sources| (name.clone(), sources)));
            baseline.snapshots.insert(name, built.snapshot);
        }
        Ok(baseline)
    }
}

fn of_the_old_version(problem: Problem) -> Problem {
    let message = format!("could not build the locked version to compare: {}", problem.message);
    Problem { message, ..problem }
}
