//! The app patches a later release than plugins get. The fix may be needed here too, and only a
//! person can tell.

use super::choice::{PatchRules, skip_command};
use crate::app::{App, ListedApp};
use crate::model::code::ProblemCode;
use crate::model::lock::{Lock, LockedLibrary};
use crate::model::manifest::ProjectManifest;
use crate::model::package_id::PackageId;
use crate::model::patch::Patch;
use crate::model::pinned_library::PinnedLibrary;
use crate::model::problem::Problem;
use crate::model::spec::{DependencyRange, DependencySpec};
use crate::model::wording::shell_word;
use crate::rules::guardrail::{bound, locks};

/// A problem for each such patch of a bundled package that is neither ported nor skipped.
pub fn undecided(rules: PatchRules, manifest: &ProjectManifest, lock: &Lock) -> Vec<Problem> {
    let of = |it: &PinnedLibrary| Some(of_library(rules, it, lock.libraries.get(&it.name)?));
    manifest.libraries.values().filter_map(of).flatten().collect()
}

fn of_library(rules: PatchRules, library: &PinnedLibrary, locked: &LockedLibrary) -> Vec<Problem> {
    let mut problems = Vec::new();
    for id in locked.packages.iter().filter(|(_, it)| it.bundled).map(|(id, _)| id) {
        // Patches that are unknown are reported where the locked ones are compared.
        let Ok(applied) = rules.wanted_in(&library.name, locked, id) else { continue };
        let package = BundledPackage { library, locked, id };
        let mut seen: Vec<&Patch> = applied.iter().collect();
        for ListedApp { app, label } in rules.apps.iter() {
            let copies = app.patches(&id.name).copies(&id.name).unwrap_or_default();
            for copy in copies.iter().filter(|it| package.stands_for(&it.release, app)) {
                for patch in &copy.patches {
                    let is_there = |it: &&Patch| it.is_like(patch) || it.includes(patch);
                    if rules.is_skipped(id, &patch.locked) || seen.iter().any(is_there) {
                        continue;
                    }
                    seen.push(patch);
                    let (release, file) = (&copy.release, &patch.locked.file);
                    let message = format!(
                        "{label} patches {release} with {file}, and plugins get {id} without that patch"
                    );
                    let hint = package.choices(rules, release, file);
                    problems.push(
                        Problem::refused(ProblemCode::Patch, message).hint(hint).about(library),
                    );
                }
            }
        }
    }
    problems
}

struct BundledPackage<'a> {
    library: &'a PinnedLibrary,
    locked: &'a LockedLibrary,
    id: &'a PackageId,
}

impl BundledPackage<'_> {
    /// Whether the app may use `release` where plugins use this package. An app that has our own
    /// release too uses that, unless the later one is asked for in the same place.
    fn stands_for(&self, release: &PackageId, app: &App) -> bool {
        let is_in_its_place = || match self.is_root() {
            true => app.resolve(&release.name).is_ok_and(|version| version == release.version),
            false => self.ranges().any(|range| range.satisfies(&release.version)),
        };
        release.version > self.id.version && (!locks(app, self.id) || is_in_its_place())
    }

    fn choices(&self, rules: PatchRules, release: &PackageId, file: &str) -> String {
        let (id, name) = (self.id, &self.library.name);
        let reaches = |range| {
            bound(rules.apps, &id.name, &range).is_some_and(|it| it.version == release.version)
        };
        let in_app = rules.apps.resolve(name).ok().map(|it| it.version);
        let is_locked = rules.lock.libraries.contains_key(name);
        let moved = match in_app.filter(|version| *version > self.locked.version) {
            _ if !self.is_root() && is_locked && self.ranges().all(reaches) => {
                Some(format!("upgrade {name} --deps"))
            }
            Some(version) if !self.is_root() || version == release.version => {
                Some(format!("{} {name}@{version}", if is_locked { "upgrade" } else { "add" }))
            }
            _ => None,
        };
        let moved = moved.map(|it| format!("follow the app with `cargo vendored {it}`, "));
        format!(
            "{}apply it to {id} with `cargo vendored patch {id} --port {}`, or go without it with `{}`",
            moved.unwrap_or_default(),
            shell_word(file),
            skip_command(id, [file])
        )
    }

    fn is_root(&self) -> bool {
        self.id.name == self.library.name && self.id.version == self.locked.version
    }

    /// What the tree's packages ask of this one.
    fn ranges(&self) -> impl Iterator<Item = DependencyRange> {
        let edges = self.locked.packages.values().flat_map(|package| &package.dependencies);
        edges.filter(|(_, edge)| edge.package == *self.id).map(|(alias, edge)| {
            let range = self.locked.overrides.get(alias).unwrap_or(&edge.range);
            DependencySpec::parse(alias, range).range()
        })
    }
}
