//! The "before" of a review: the libraries as the lock records them.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::problem::{Problem, Problems};
use crate::model::snapshot::Snapshot;
use crate::pipeline::{BuildPlan, BundleContents, Pipeline, SuiteScope};

/// A library that the lock lacks has neither snapshot nor contents.
pub struct Baseline {
    pub snapshots: BTreeMap<String, Snapshot>,
    pub contents: BTreeMap<String, BundleContents>,
}

impl Baseline {
    /// From the snapshots on disk. If one is lost or of another version, from a rebuild.
    pub fn recorded(pipeline: &Pipeline, names: &BTreeSet<String>) -> Result<Self, Problems> {
        let locked = pipeline.stored.lock.libraries.iter();
        let on_disk = locked.filter(|(name, _)| names.contains(*name)).map(|(name, library)| {
            let snapshot = pipeline.project.files.snapshot(name)?;
            (snapshot.version == library.version).then(|| (name.clone(), snapshot))
        });
        let snapshots = match on_disk.collect() {
            Some(snapshots) => snapshots,
            None => Self::rebuilt(pipeline, names)?.snapshots,
        };
        Ok(Self { snapshots, contents: BTreeMap::new() })
    }

    /// From a build of the locked versions, whatever the pins have been edited to.
    pub fn rebuilt(pipeline: &Pipeline, names: &BTreeSet<String>) -> Result<Self, Problems> {
        let mut manifest = pipeline.project.manifest.clone();
        manifest.libraries.retain(|name, library| {
            let locked = pipeline.stored.lock.libraries.get(name);
            locked.is_some_and(|locked| {
                library.version = locked.version.clone();
                library.modules = locked.modules.clone();
                library.bundle_for = Some(locked.bundle_for);
                library.overrides = locked.overrides.clone();
                true
            })
        });
        let plan = BuildPlan {
            targets: names.clone(),
            reuse: true,
            suites: SuiteScope::None,
            ..BuildPlan::default()
        };
        let build = pipeline.build(&manifest, &plan).map_err(|Problems(problems)| {
            Problems(problems.into_iter().map(of_the_old_version).collect())
        })?;
        let mut baseline = Self { snapshots: BTreeMap::new(), contents: BTreeMap::new() };
        for (name, built) in build.libraries {
            baseline.contents.extend(built.contents.map(|contents| (name.clone(), contents)));
            baseline.snapshots.insert(name, built.snapshot);
        }
        Ok(baseline)
    }
}

fn of_the_old_version(problem: Problem) -> Problem {
    let message = format!("could not build the locked version to compare: {}", problem.message);
    Problem { message, ..problem }
}
