//! Which patches a package gets: the app's for the same release, and then the team's own.

mod choice;
mod newer;
mod upkeep;

pub use choice::{PatchRules, skip_command};
pub use newer::undecided;
pub use upkeep::{changed_since_lock, unused_files, warnings};

use super::blocking::ClassifiedProblems;
use crate::app::Apps;
use crate::model::lock::Lock;
use crate::model::manifest::ProjectManifest;
use crate::model::patch::OwnPatches;

/// What is wrong with the patches of `lock`, as far as that shows without a build.
pub fn check(
    manifest: &ProjectManifest,
    apps: &Apps,
    own: &OwnPatches,
    lock: &Lock,
) -> ClassifiedProblems {
    let rules = PatchRules { apps, own, skipped: &manifest.skipped_patches, lock };
    let blocking = [
        changed_since_lock(rules, manifest),
        undecided(rules, manifest, lock),
        unused_files(own, lock),
    ];
    ClassifiedProblems { blocking: blocking.concat(), warnings: warnings(rules, lock) }
}
