//! The patches of a library's packages, before and after.

use serde::Serialize;

use crate::model::lock::LockedLibrary;
use crate::model::package_id::PackageId;
use crate::model::patch::LockedPatch;

/// Added if it has no `before`, and dropped if it has no `after`. One that stays is listed too.
#[derive(Serialize)]
pub struct PatchChange {
    pub before: Option<AppliedPatch>,
    pub after: Option<AppliedPatch>,
}

#[derive(PartialEq, Serialize)]
pub struct AppliedPatch {
    pub package: PackageId,
    #[serde(flatten)]
    pub patch: LockedPatch,
}

/// Sets each patch beside its successor: the one with its text, or else the one in its file.
pub fn compare(old: Option<&LockedLibrary>, new: Option<&LockedLibrary>) -> Vec<PatchChange> {
    let (mut old, mut changes) = (applied(old), Vec::new());
    for after in applied(new) {
        let find = |is_same: fn(&LockedPatch, &LockedPatch) -> bool| {
            old.iter().position(|it| {
                it.package.name == after.package.name && is_same(&it.patch, &after.patch)
            })
        };
        let before = find(|a, b| a.sha256 == b.sha256).or(find(|a, b| a.file == b.file));
        changes.push(PatchChange { before: before.map(|at| old.remove(at)), after: Some(after) });
    }
    changes.extend(old.into_iter().map(|it| PatchChange { before: Some(it), after: None }));
    changes
}

fn applied(library: Option<&LockedLibrary>) -> Vec<AppliedPatch> {
    let packages = library.into_iter().flat_map(|library| &library.packages);
    let applied = packages.flat_map(|(id, package)| {
        package
            .patches
            .iter()
            .map(|patch| AppliedPatch { package: id.clone(), patch: patch.clone() })
    });
    applied.collect()
}
