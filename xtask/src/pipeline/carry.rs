//! Takes the team's patches along when a package moves to another release. A patch is found by its
//! name, so it would otherwise be lost without a word.

use std::collections::BTreeSet;

use super::patch::apply;
use super::plan::BuildPlan;
use super::resolve::{DependencyTree, Resolver};
use crate::model::code::ProblemCode;
use crate::model::lock::{Lock, LockedLibrary};
use crate::model::manifest::ProjectManifest;
use crate::model::package_id::PackageId;
use crate::model::patch::{OwnPatches, Patch};
use crate::model::paths;
use crate::model::pinned_library::PinnedLibrary;
use crate::model::problem::Problem;
use crate::project::FileChange;
use crate::rules::patches::skip_command;

/// What became of the patches whose packages moved.
#[derive(Default)]
pub struct CarriedPatches {
    /// The releases that got a copy of their predecessor's patch.
    copies: BTreeSet<PackageId>,
    /// The releases whose successors have a patch.
    succeeded: BTreeSet<PackageId>,
    /// The releases whose patches do not fit their successors.
    stuck: BTreeSet<PackageId>,
    pub problems: Vec<Problem>,
}

impl CarriedPatches {
    /// Adds the copies to the resolver's own patches.
    pub fn carry(
        manifest: &ProjectManifest,
        plan: &BuildPlan,
        lock: &Lock,
        resolver: &mut Resolver,
    ) -> Result<Self, Problem> {
        let mut carried = Self::default();
        for (name, library) in &manifest.libraries {
            let Some(locked) = lock.libraries.get(name) else { continue };
            let may_move = !plan.reuse
                || plan.targets.contains(name)
                || (&library.version, &library.overrides) != (&locked.version, &locked.overrides);
            let is_patched =
                locked.packages.keys().any(|id| resolver.own.by_package.contains_key(id));
            // A patch can add a dependency, which may have a patch to carry too.
            let mut copies = None;
            while may_move && is_patched && copies != Some(carried.copies.len()) {
                copies = Some(carried.copies.len());
                let tree = resolver.tree(library, plan.freedom_of(name));
                let tree = tree.map_err(|problem| problem.about(library))?;
                carried.carry_into(&tree, library, locked, resolver);
            }
        }
        Ok(carried)
    }

    fn carry_into(
        &mut self,
        tree: &DependencyTree,
        library: &PinnedLibrary,
        locked: &LockedLibrary,
        resolver: &mut Resolver,
    ) {
        for old in locked.packages.keys() {
            let Some(patch) = resolver.own.by_package.get(old).cloned() else { continue };
            let is_successor = |new: &PackageId| {
                new.name == old.name
                    && !(locked.packages.contains_key(new) && tree.packages.contains_key(old))
            };
            for (new, package) in tree.packages.iter().filter(|(new, _)| is_successor(new)) {
                if resolver.patch_rules().is_skipped(new, &patch.locked) {
                    self.stuck.insert(old.clone());
                    continue;
                }
                // A port of the app's patch is not needed on the release that has the original.
                let applied = resolver.patch_rules().wanted(&tree.root, new, tree.edges());
                let is_there = applied.is_ok_and(|all| all.iter().any(|it| it.is_like(&patch)));
                if !is_there && !resolver.own.by_package.contains_key(new) {
                    if let Err(why) = apply(&package.fetched.package, &patch) {
                        let problem = misfit(&patch, new, why).about(library);
                        self.problems
                            .extend((!self.problems.contains(&problem)).then_some(problem));
                        self.stuck.insert(old.clone());
                        continue;
                    }
                    resolver.own.insert(new, &patch.text);
                    self.copies.insert(new.clone());
                } else if !locked.packages[old].patches.contains(&patch.locked) {
                    // It was edited since it was locked, so this may be the only copy of that work.
                    continue;
                }
                self.succeeded.insert(old.clone());
            }
        }
    }

    /// The files to write and delete, now that the lock goes from `before` to `after`. A patch
    /// leaves `own` only for a successor; any other that loses its package is a problem.
    pub fn settle(
        &mut self,
        own: &mut OwnPatches,
        before: &Lock,
        after: &Lock,
    ) -> Vec<FileChange<'static>> {
        let copy = |id| FileChange::write(paths::patch(id), own.by_package[id].text.to_vec());
        let mut changes = Vec::from_iter(self.copies.iter().map(copy));
        own.by_package.retain(|id, patch| {
            let stays = |(name, it): (_, &LockedLibrary)| {
                after.libraries.contains_key(name) && it.packages.contains_key(id)
            };
            if after.has(id) || !before.libraries.iter().any(stays) {
                return true;
            }
            if self.stuck.contains(id) {
                // Unless a person skipped it, it is a problem already.
                return self.problems.is_empty();
            }
            if self.succeeded.contains(id) {
                changes.push(FileChange::delete(paths::patch(id)));
            } else {
                let message = format!("{} would be lost: no library would have {id}", patch.locked);
                let hint =
                    "see that nothing takes its place that needs the fix, and delete the file";
                self.problems.push(Problem::refused(ProblemCode::Patch, message).hint(hint));
            }
            false
        });
        changes
    }
}

fn misfit(patch: &Patch, new: &PackageId, why: impl std::fmt::Display) -> Problem {
    let file = &*patch.locked.file;
    Problem::refused(ProblemCode::Patch, format!("the patch {file} no longer fits {new}: {why}")).hint(
        format!(
            "make a new one from the copy that `cargo vendored patch {new}` gives; or, if {new} needs \
             none, delete the old one, or keep it for other libraries with `{}`",
            skip_command(new, [file])
        ),
    )
}
