//! What an upgrade changes.

mod baseline;
mod changes;
mod packages;
mod source;

use serde::Serialize;

pub use baseline::Baseline;
pub use changes::{AuthorityChange, BeforeAfter, ExportChange, LibraryChange};
pub use packages::{PackageChange, PackageFacts};
pub use source::{DiffSize, FileDiff};

use crate::model::problem::Problem;
use crate::npm::Client;
use crate::pipeline::Build;
use source::SourceDiff;

/// How a [`Build`] differs from a [`Baseline`].
#[derive(Serialize)]
pub struct Review {
    pub ok: bool,
    pub libraries: Vec<LibraryChange>,
    pub problems: Vec<Problem>,
}

impl Review {
    /// Compares the libraries that `baseline` names. `problems` are what stops the change.
    pub fn new(baseline: &Baseline, build: &Build, client: &Client, problems: &[Problem]) -> Self {
        let libraries =
            baseline.names.iter().map(|name| LibraryChange::new(name, baseline, build, client));
        Self { ok: problems.is_empty(), libraries: libraries.collect(), problems: problems.into() }
    }

    /// Adds the source diffs, which take a [`Baseline::rebuilt`].
    pub fn with_sources(mut self, baseline: &Baseline, build: &Build) -> Self {
        for library in &mut self.libraries {
            let contents = baseline.contents(&library.name).zip(build.contents(&library.name));
            library.source = contents.map(|(old, new)| SourceDiff::between(old, new));
        }
        self
    }
}
