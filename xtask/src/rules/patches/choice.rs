//! Chooses the patches of one package in one library's tree.

use std::collections::{BTreeMap, BTreeSet};

use crate::app::{App, Apps, Importer, ListedApp};
use crate::model::code::ProblemCode;
use crate::model::lock::{Lock, LockedDependency, LockedLibrary};
use crate::model::package_id::PackageId;
use crate::model::patch::{LockedPatch, OwnPatches, Patch, PatchOwner, SkippedPatch};
use crate::model::problem::Problem;
use crate::model::wording::{list, shell_word};
use crate::rules::guardrail::locks;

/// A package of a tree, with its dependencies by the names that it imports them under.
pub type TreeEdges<'a> = (&'a PackageId, &'a BTreeMap<String, LockedDependency>);

/// All that decides which patches apply.
#[derive(Clone, Copy)]
pub struct PatchRules<'a> {
    pub apps: &'a Apps,
    pub own: &'a OwnPatches,
    pub skipped: &'a [SkippedPatch],
    /// The lock on disk.
    pub lock: &'a Lock,
}

impl PatchRules<'_> {
    /// The patches of `id` in the tree of `root`, in the order in which they are applied.
    pub fn wanted<'a>(
        &self,
        root: &PackageId,
        id: &PackageId,
        tree: impl Iterator<Item = TreeEdges<'a>>,
    ) -> Result<Vec<Patch>, Problem> {
        let mut variants: Vec<(&ListedApp, Vec<Patch>)> = Vec::new();
        if self.may_be_patched(id)? {
            let importers = importers(root, id, tree);
            for listed in self.apps.iter() {
                for mut patches in importers.iter().flat_map(|it| in_app(&listed.app, id, *it)) {
                    patches.retain(|patch| !self.is_skipped(id, &patch.locked));
                    if !variants.iter().any(|(_, other)| are_alike(other, &patches)) {
                        variants.push((listed, patches));
                    }
                }
            }
        }
        if variants.len() > 1 {
            return Err(disagreement(id, &variants));
        }
        let mut patches = variants.pop().map_or(Vec::new(), |(_, patches)| patches);
        patches.extend(self.own.by_package.get(id).cloned());
        Ok(patches)
    }

    /// As [`PatchRules::wanted`], in a library's locked tree.
    pub fn wanted_in(
        &self,
        name: &str,
        locked: &LockedLibrary,
        id: &PackageId,
    ) -> Result<Vec<Patch>, Problem> {
        let tree = locked.packages.iter().map(|(id, package)| (id, &package.dependencies));
        self.wanted(&PackageId::new(name, &locked.version), id, tree)
    }

    /// Whether a library would get the very patches that the lock records.
    pub fn are_as_locked(&self, name: &str, locked: &LockedLibrary) -> bool {
        locked.packages.iter().all(|(id, package)| {
            let wanted = self.wanted_in(name, locked, id);
            wanted.is_ok_and(|wanted| wanted.iter().map(|it| &it.locked).eq(&package.patches))
        })
    }

    pub fn is_skipped(&self, id: &PackageId, patch: &LockedPatch) -> bool {
        self.skipped.iter().any(|it| it.package == *id && it.sha256 == patch.sha256)
    }

    /// Whether any app patches the release. It fails if that is unknown.
    fn may_be_patched(&self, id: &PackageId) -> Result<bool, Problem> {
        let was_patched = || {
            let entries = self.lock.libraries.values().filter_map(|it| it.packages.get(id));
            entries.flat_map(|it| &it.patches).any(|patch| patch.from == PatchOwner::App)
        };
        let mut is_patched = false;
        for ListedApp { app, label } in self.apps.iter() {
            let in_app = |problem: Problem| match &label.0 {
                Some(path) => {
                    Problem { message: format!("{} (in {path})", problem.message), ..problem }
                }
                None => problem,
            };
            // The guardrail reports such an app. Here it must not pass for one that dropped a patch.
            if !app.is_readable() && was_patched() {
                let message =
                    format!("could not check the app's patch of {id} without its lockfile");
                let hint = "mend what `cargo vendored guardrail` says of the lockfile";
                return Err(in_app(Problem::unable(ProblemCode::Patch, message).hint(hint)));
            }
            let copies = app.patches(&id.name).copies(&id.name).map_err(in_app)?;
            is_patched |= copies.iter().any(|copy| copy.release == *id);
        }
        Ok(is_patched)
    }
}

fn importers<'a: 'b, 'b>(
    root: &PackageId,
    id: &'b PackageId,
    tree: impl Iterator<Item = TreeEdges<'a>>,
) -> Vec<Importer<'b>> {
    let plugin = Importer { package: None, alias: &id.name };
    let mut importers = Vec::from_iter((id == root).then_some(plugin));
    for (package, dependencies) in tree {
        let aliases = dependencies.iter().filter(|(_, edge)| edge.package == *id);
        importers.extend(aliases.map(|(alias, _)| Importer { package: Some(package), alias }));
    }
    importers
}

/// What the importer gets in one app. An app that neither patches the release nor gives it to this
/// importer has no say.
fn in_app(app: &App, id: &PackageId, importer: Importer) -> Vec<Vec<Patch>> {
    let has_importer = match importer.package {
        Some(package) => locks(app, package) && locks(app, id),
        None => app.resolve(&id.name).is_ok_and(|version| version == id.version),
    };
    let mut variants = app.patches(&id.name).loaded_by(id, importer, has_importer);
    variants.retain(|patches| has_importer || !patches.is_empty());
    variants
}

fn are_alike(some: &[Patch], others: &[Patch]) -> bool {
    some.len() == others.len() && some.iter().zip(others).all(|(one, other)| one.is_like(other))
}

fn disagreement(id: &PackageId, variants: &[(&ListedApp, Vec<Patch>)]) -> Problem {
    let lines = variants.iter().map(|(listed, patches)| match &patches[..] {
        [] => format!("\n{} has it unpatched", listed.label),
        some => format!(
            "\n{} has it with {}",
            listed.label,
            list(some.iter().map(|it| &it.locked.file))
        ),
    });
    let message = format!(
        "{id} is patched in different ways, and a bundle holds it once{}",
        lines.collect::<String>()
    );
    let files = variants.iter().flat_map(|(_, patches)| patches).map(|it| &*it.locked.file);
    Problem::refused(ProblemCode::Patch, message).hint(format!(
        "give every copy the same patches; or decide for the plugins with `{}`, and then take any \
         that they should have with `cargo vendored patch {id} --port FILE`",
        skip_command(id, files)
    ))
}

/// The command that records that `id` goes without these patches.
pub fn skip_command<'a>(id: &PackageId, files: impl IntoIterator<Item = &'a str>) -> String {
    let files = BTreeSet::from_iter(files);
    let flags = files.iter().map(|file| format!(" --skip {}", shell_word(file)));
    format!("cargo vendored patch {id}{} --reason WHY", flags.collect::<String>())
}
