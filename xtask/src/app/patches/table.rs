//! `patchedDependencies`, the table in which npm, pnpm and bun declare patches.
//!
//! Older versions of those managers ignore it, or look for it elsewhere. So a patch counts where
//! the table and the lockfile agree on it, and anything else is unknown.

use std::collections::BTreeSet;
use std::path::PathBuf;

use nodejs_semver::{Range, Version};

use super::copies::{CopyUsers, PatchedCopies, read_patch, unknown};
use crate::app::inputs::InstallInputs;
use crate::app::lockfile::LockedFolders;
use crate::app::manager::PackageManager;
use crate::app::manifest::AppManifest;
use crate::app::spec::Installed;
use crate::model::package_id::PackageId;
use crate::model::patch::PatchDialect;
use crate::model::problem::Problem;
use crate::model::spec::split_name;
use crate::model::syntax::SyntaxNode;
use crate::npm::PnpmWorkspace;

const KEY: &str = "patchedDependencies";

/// Selectors (`name`, `name@version` or `name@range`), each with its patch's path from `folder`.
struct PatchTable {
    folder: PathBuf,
    entries: Vec<(String, String)>,
}

pub fn read(inputs: &InstallInputs, locked: &LockedFolders) -> PatchedCopies {
    let mut copies = PatchedCopies::default();
    match PatchTable::of(inputs) {
        Ok(table) if inputs.found.manager == PackageManager::Npm => {
            by_folder(inputs, locked, &table, &mut copies);
        }
        Ok(table) => by_release(inputs, locked, &table, &mut copies),
        Err(problem) => copies.fail(None, problem),
    }
    copies
}

/// pnpm and bun patch every copy of a release, and their lockfiles repeat the selectors.
fn by_release(
    inputs: &InstallInputs,
    locked: &LockedFolders,
    table: &PatchTable,
    copies: &mut PatchedCopies,
) {
    let is_pnpm = inputs.found.manager == PackageManager::Pnpm;
    let dialect = if is_pnpm { PatchDialect::Pnpm } else { PatchDialect::Exact };
    let entry = |(selector, _): &(String, _)| (selector.clone(), String::new());
    let recorded = Vec::from_iter(locked.patch_selectors.entries().iter().map(entry));
    for id in releases(inputs, table.entries.iter().chain(&recorded)) {
        let [declared, recorded] = [&table.entries, &recorded].map(|entries| {
            let selected = select(entries, &id.name, &id.version);
            // Bun passes over a selector that is not one version.
            selected.filter(|(selector, _)| is_pnpm || *selector == id.to_string())
        });
        let read = match (declared, recorded) {
            (None, None) => continue,
            (Some((selector, path)), Some((same, _))) if selector == same => {
                let patch =
                    read_patch(&inputs.found.root, &table.folder.join(path), dialect.clone());
                patch.map(|patch| vec![patch])
            }
            _ => Err(disagreement(inputs, &id)),
        };
        copies.add(id, CopyUsers::Everyone, read);
    }
}

/// npm matches the name of a package's folder, and records the patch of each folder.
fn by_folder(
    inputs: &InstallInputs,
    locked: &LockedFolders,
    table: &PatchTable,
    copies: &mut PatchedCopies,
) {
    let mut recorded = BTreeSet::new();
    for (alias, installed, path) in &locked.patched_folders {
        let Installed::Release { name, version } = installed else { continue };
        let id = PackageId::new(name, version);
        let declared = select(&table.entries, alias, version);
        let read = match declared.filter(|(_, declared)| declared == path) {
            Some(_) => {
                read_patch(&inputs.found.root, &table.folder.join(path), PatchDialect::Exact)
            }
            None => Err(disagreement(inputs, &id)),
        };
        recorded.insert(id.clone());
        copies.add(id, CopyUsers::Alias(alias.clone()), read.map(|patch| vec![patch]));
    }
    for id in releases(inputs, &table.entries).difference(&recorded) {
        if select(&table.entries, &id.name, &id.version).is_some() {
            copies.fail(Some(&id.name), disagreement(inputs, id));
        }
    }
}

impl PatchTable {
    fn of(inputs: &InstallInputs) -> Result<Self, Problem> {
        let root = &inputs.found.root;
        if inputs.found.manager != PackageManager::Pnpm {
            return Self::parse(root.clone(), &[inputs.root().manifest.get(KEY)]);
        }
        let mend = |why: String| unknown(why).hint("mend that file");
        let workspace = PnpmWorkspace::find(root).map_err(|error| mend(error.to_string()))?;
        let manifest = AppManifest::read(&workspace.folder)
            .map_err(|error| mend(format!("package.json {error}")))?
            .filter(|_| inputs.found.is_at_least(11) != Some(true))
            .unwrap_or_default();
        let table = workspace.settings.get(KEY);
        let rules = Some(table.get("rules")).filter(|it| it.is_map() && it.get("path").is_null());
        let tables = [rules.unwrap_or(table), manifest.get("pnpm").get(KEY)];
        Self::parse(workspace.folder.clone(), &tables)
    }

    /// Of two entries with one selector, the first counts.
    fn parse(folder: PathBuf, tables: &[&SyntaxNode]) -> Result<Self, Problem> {
        let strange = |key: &str| {
            unknown(format!("`{}` has a form that is not known", key.escape_debug()))
                .hint("give each entry the path of its patch, or update cargo-vendored")
        };
        if !tables.iter().all(|table| table.is_map() || table.is_null()) {
            return Err(strange(KEY));
        }
        let entries = tables.iter().flat_map(|table| table.entries()).map(|(selector, value)| {
            let path = value.text().or(value.get("path").text());
            Ok((
                selector.clone(),
                path.ok_or_else(|| strange(&format!("{KEY}.{selector}")))?.into(),
            ))
        });
        Ok(Self { folder, entries: entries.collect::<Result<_, Problem>>()? })
    }
}

/// The entry for a release: that of its version, else of the narrowest range, else of its name.
fn select<'a>(
    entries: &'a [(String, String)],
    name: &str,
    version: &Version,
) -> Option<&'a (String, String)> {
    let matching = entries.iter().filter_map(|entry| {
        let (selected, range) = split_name(&entry.0);
        let range = range.filter(|it| it.trim() != "*").map(Range::parse).transpose().ok()?;
        let matches = selected == name && range.as_ref().is_none_or(|it| it.satisfies(version));
        matches.then_some((entry, range))
    });
    let narrowest = matching.reduce(|best, next| match (&best.1, &next.1) {
        (None, Some(_)) => next,
        (Some(wide), Some(narrow)) if wide.allows_all(narrow) && !narrow.allows_all(wide) => next,
        _ => best,
    });
    narrowest.map(|(entry, _)| entry)
}

/// Every locked release of the packages that `entries` name.
fn releases<'a>(
    inputs: &InstallInputs,
    entries: impl IntoIterator<Item = &'a (String, String)>,
) -> BTreeSet<PackageId> {
    let names = entries.into_iter().map(|(selector, _)| split_name(selector).0);
    let of =
        |name| inputs.lockfile.locked(name).iter().map(move |it| PackageId::new(name, &it.version));
    names.flat_map(of).collect()
}

fn disagreement(inputs: &InstallInputs, id: &PackageId) -> Problem {
    let (file, manager) = (inputs.found.file, inputs.found.manager);
    let otherwise = match manager {
        PackageManager::Npm => "; only npm 12 and later apply such patches",
        PackageManager::Pnpm => {
            "; if that changes nothing, move the entry to where your pnpm reads it, which from \
             version 11 is pnpm-workspace.yaml; copy a config dependency's patch there too"
        }
        PackageManager::Yarn | PackageManager::Bun => "",
    };
    unknown(format!("{file} and `{KEY}` disagree on the patch of {id}"))
        .hint(format!("run `{manager} install` in the app, and commit {file}{otherwise}"))
}
