//! Patches, and decisions about them, that no longer agree with the lock.

use super::choice::PatchRules;
use crate::model::code::ProblemCode;
use crate::model::lock::Lock;
use crate::model::manifest::ProjectManifest;
use crate::model::package_id::PackageId;
use crate::model::patch::{LockedPatch, OwnPatches, SkippedPatch};
use crate::model::paths::{self, LOCK, PATCHES};
use crate::model::problem::Problem;
use crate::model::wording::list;
use crate::rules::lock::REGEN;

/// A problem for each patch that was added, edited or dropped since the lock was written, or that
/// is unknown.
pub fn changed_since_lock(rules: PatchRules, manifest: &ProjectManifest) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (name, library) in &manifest.libraries {
        let Some(locked) = rules.lock.libraries.get(name) else { continue };
        for (id, package) in &locked.packages {
            let problem = match rules.wanted_in(name, locked, id) {
                Ok(now) => {
                    change(id, &package.patches, now.into_iter().map(|it| it.locked).collect())
                }
                Err(problem) => Some(problem),
            };
            problems.extend(problem.map(|problem| problem.about(library)));
        }
    }
    problems
}

fn change(id: &PackageId, locked: &[LockedPatch], now: Vec<LockedPatch>) -> Option<Problem> {
    let was_locked =
        |it: &LockedPatch| locked.iter().any(|old| (old.from, &old.file) == (it.from, &it.file));
    let what = match now.iter().find(|it| !locked.contains(it)) {
        Some(patch) if was_locked(patch) => format!("{patch} was edited"),
        Some(patch) => format!("{patch} is new"),
        None if now == locked => return None,
        None => match locked.iter().find(|it| !now.contains(it)) {
            Some(patch) => format!("{patch} was dropped"),
            None => "their order changed".into(),
        },
    };
    let message = format!("the patches of {id} are not those in {LOCK}: {what}");
    Some(Problem::refused(ProblemCode::Patch, message).hint(REGEN))
}

/// A problem for each of the team's patches that reaches no package of `lock`. A wrong name must
/// not pass for a fix.
pub fn unused_files(own: &OwnPatches, lock: &Lock) -> Vec<Problem> {
    let misnamed = own.misnamed.iter().map(|path| {
        Problem::refused(ProblemCode::Patch, format!("{path} is not named for a release"))
            .hint(format!("call it {PATCHES}/NAME@VERSION.patch, where a scope is a folder"))
    });
    let unused = own.by_package.keys().filter(|id| !lock.has(id)).map(|id| {
        let others = lock.releases_of(&id.name);
        let hint = match others.iter().find(|it| !own.by_package.contains_key(it)) {
            Some(other) => format!(
                "the lock has {}; rename it to {}, or delete it",
                list(&others),
                paths::patch(other)
            ),
            None => "delete it, or mend its name".into(),
        };
        let message = format!("{} patches nothing: no library has {id}", paths::patch(id));
        Problem::refused(ProblemCode::Patch, message).hint(hint)
    });
    misnamed.chain(unused).collect()
}

/// Decisions about releases that are gone, and the app's files that look like patches of a locked
/// package and that no script applies.
pub fn warnings(rules: PatchRules, lock: &Lock) -> Vec<Problem> {
    let unused = rules.skipped.iter().filter(|it| !lock.has(&it.package));
    let mut warnings =
        Vec::from_iter(unused.map(|SkippedPatch { package, file, line, .. }| {
            let message = format!("{file} is skipped for {package}, which no library has");
            Problem::refused(ProblemCode::Patch, message).hint("remove that table").at(*line)
        }));
    for listed in rules.apps.iter() {
        let idle = listed.app.idle_patches().iter();
        for (_, file) in idle.filter(|(name, _)| !lock.releases_of(name).is_empty()) {
            let message = format!(
                "{file} is not applied, because no script of {} runs patch-package on it",
                listed.label
            );
            let hint =
                "if the app is meant to have it, run patch-package from its `postinstall` script";
            warnings.push(Problem::unable(ProblemCode::Patch, message).hint(hint));
        }
    }
    warnings
}
