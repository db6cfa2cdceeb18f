//! The patches that the app is built with, and which of its packages get each.
//!
//! `table` reads those of npm, pnpm and bun, and `yarn` those of yarn. `patch_package` reads those
//! that patch-package puts on top, if `scripts` finds that the app runs it.

mod copies;
mod patch_package;
mod scripts;
mod table;
mod yarn;

pub use copies::Importer;

use super::inputs::InstallInputs;
use super::lockfile::LockfileLayout;
use crate::model::package_id::PackageId;
use crate::model::patch::Patch;
use crate::model::problem::Problem;
use copies::{PatchedCopies, PatchedCopy};

/// Every patch of one install.
#[derive(Debug, Default)]
pub struct AppPatches {
    /// What the package manager applies, and then what patch-package does.
    stages: [PatchedCopies; 2],
    /// Files named for patch-package, each with its package's name, that no script applies.
    pub idle: Vec<(String, String)>,
}

impl AppPatches {
    pub(super) fn read(inputs: &InstallInputs) -> Self {
        let by_manager = match &inputs.lockfile.layout {
            LockfileLayout::Folders(locked) => table::read(inputs, locked),
            LockfileLayout::Graph(graph) => yarn::read(inputs, graph),
        };
        let (by_patch_package, idle) = patch_package::read(inputs);
        Self { stages: [by_manager, by_patch_package], idle }
    }

    /// Each patched copy of the package `name`. It fails if any patch of that package is unknown.
    pub fn copies(&self, name: &str) -> Result<Vec<&PatchedCopy>, Problem> {
        let [first, second] = &self.stages;
        Ok([first.of(name)?, second.of(name)?].concat())
    }

    /// The patches of the copy of `id` that `importer` loads, in their order. If the app does not
    /// have that importer, any patched copy may be meant, so there can be several answers.
    pub fn loaded_by(
        &self,
        id: &PackageId,
        importer: Importer,
        has_importer: bool,
    ) -> Vec<Vec<Patch>> {
        let [first, second] =
            self.stages.each_ref().map(|stage| stage.loaded_by(id, importer, has_importer));
        first
            .iter()
            .flat_map(|first| second.iter().map(|second| [*first, *second].concat()))
            .collect()
    }
}
