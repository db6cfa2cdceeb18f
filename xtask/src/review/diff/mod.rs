//! What an upgrade, or a whole branch, changes.

mod base;
mod baseline;
mod changes;
mod packages;
mod patches;
mod probing;
mod settings;
mod source;

use serde::Serialize;

pub use base::Base;
pub use baseline::Baseline;
pub use changes::{AuthorityChange, BeforeAfter, ExportChange, LibraryChange};
pub use packages::{PackageChange, PackageFacts, SourceBuild};
pub use patches::PatchChange;
pub use probing::NewTests;
pub use settings::SettingChange;
pub use source::{DiffSize, FileDiff};

use crate::model::problem::Problem;
use crate::npm::Client;
use crate::pipeline::{Build, Pipeline};
use crate::review::behaviour::Expecting;
use settings::Settings;
use source::SourceDiff;

/// How a [`Build`] differs from a [`Baseline`].
#[derive(Serialize)]
pub struct Review {
    pub ok: bool,
    pub libraries: Vec<LibraryChange>,
    /// Those outside `[libraries]`.
    pub settings: Vec<SettingChange>,
    /// What a reader must know about the old side.
    pub notes: Vec<String>,
    pub problems: Vec<Problem>,
}

impl Review {
    /// Compares the libraries that `baseline` names. `problems` are what stops the change.
    pub fn new(baseline: &Baseline, build: &Build, client: &Client, problems: &[Problem]) -> Self {
        let settings = Settings::of(&build.manifest, &build.lock);
        let compare = |name: &String| LibraryChange::new(name, baseline, build, &settings, client);
        Self {
            ok: problems.is_empty(),
            libraries: baseline.names.iter().map(compare).collect(),
            settings: baseline.settings.project_changes(&settings),
            notes: baseline.notes.clone(),
            problems: problems.into(),
        }
    }

    /// Adds what probing finds. It builds the old side, if `baseline` has not and the code differs.
    /// With `tests`, it also makes the assertions for [`NewTests`].
    pub fn probe(
        &mut self,
        pipeline: &Pipeline,
        baseline: &Baseline,
        build: &Build,
        tests: Option<Expecting>,
    ) {
        let behaviours = probing::behaviours(pipeline, baseline, build, tests);
        self.libraries
            .iter_mut()
            .zip(behaviours)
            .for_each(|(library, found)| library.behaviour = found);
    }

    /// Adds the source diffs, which take a [`Baseline::rebuilt`]. A removed library has none.
    pub fn with_sources(mut self, baseline: &Baseline, build: &Build) -> Self {
        for LibraryChange { name, source, .. } in &mut self.libraries {
            let own = baseline.own_files.get(name).map_or(&[][..], Vec::as_slice);
            let diff = |new| SourceDiff::between(baseline.contents(name), new, own);
            *source = build.contents(name).map(diff);
        }
        self
    }
}
