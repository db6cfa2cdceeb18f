//! One library, before and after. These types are the shape of `--format json`.

use std::collections::{BTreeMap, BTreeSet};

use nodejs_semver::Version;
use serde::Serialize;

use super::baseline::Baseline;
use super::packages::{self, PackageChange};
use super::patches::{self, PatchChange};
use super::settings::{SettingChange, Settings};
use super::source::SourceDiff;
use crate::model::snapshot::{BuiltSize, Snapshot};
use crate::npm::Client;
use crate::pipeline::{Build, TestCounts};
use crate::review::behaviour::Behaviour;

#[derive(Serialize)]
pub struct LibraryChange {
    pub name: String,
    pub version: BeforeAfter<Version>,
    pub settings: Vec<SettingChange>,
    pub packages: Vec<PackageChange>,
    pub patches: Vec<PatchChange>,
    pub exports: Vec<ExportChange>,
    pub authority: AuthorityChange,
    pub size: BeforeAfter<BuiltSize>,
    pub tests: Option<TestCounts>,
    /// `None` with `--no-behaviour`, and for a library that is added or removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub behaviour: Option<Behaviour>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<SourceDiff>,
}

/// `before` is `None` for a library that is added, and `after` for one that is removed.
#[derive(Serialize)]
pub struct BeforeAfter<T> {
    pub before: Option<T>,
    pub after: Option<T>,
}

/// An export whose `typeof` differs; `None` where it does not exist.
#[derive(Serialize)]
pub struct ExportChange {
    pub module: String,
    /// `None` for the module itself.
    pub name: Option<String>,
    pub before: Option<String>,
    pub after: Option<String>,
}

#[derive(Serialize)]
pub struct AuthorityChange {
    pub globals: NameChanges,
    pub modules: NameChanges,
    pub generates_code: BeforeAfter<bool>,
}

#[derive(Serialize)]
pub struct NameChanges {
    pub added: Vec<String>,
    pub removed: Vec<String>,
    pub kept: Vec<String>,
}

impl LibraryChange {
    pub fn new(
        name: &str,
        baseline: &Baseline,
        build: &Build,
        settings: &Settings,
        client: &Client,
    ) -> Self {
        let built = build.libraries.get(name);
        let (old, new) = (baseline.snapshots.get(name), built.map(|built| &built.snapshot));
        let (locked, proposed) =
            (baseline.lock.libraries.get(name), build.lock.libraries.get(name));
        Self {
            name: name.to_owned(),
            version: BeforeAfter::of(locked, proposed, |side| side.version.clone()),
            settings: baseline.settings.library_changes(settings, name),
            packages: packages::compare(client, locked, proposed),
            patches: patches::compare(locked, proposed),
            exports: exports(old, new),
            authority: AuthorityChange {
                globals: NameChanges::of(old, new, |side| &side.authority.globals),
                modules: NameChanges::of(old, new, |side| &side.authority.modules),
                generates_code: BeforeAfter::of(old, new, |side| side.authority.generates_code),
            },
            size: BeforeAfter::of(old, new, |side| side.size),
            tests: built.and_then(|built| built.tests),
            behaviour: None,
            source: None,
        }
    }
}

impl<T> BeforeAfter<T> {
    fn of<Side>(old: Option<&Side>, new: Option<&Side>, read: impl Fn(&Side) -> T) -> Self {
        Self { before: old.map(&read), after: new.map(&read) }
    }
}

impl NameChanges {
    fn of(
        old: Option<&Snapshot>,
        new: Option<&Snapshot>,
        read: fn(&Snapshot) -> &BTreeSet<String>,
    ) -> Self {
        let none = BTreeSet::new();
        let [old, new] = [old, new].map(|side| side.map_or(&none, read));
        Self {
            added: new.difference(old).cloned().collect(),
            removed: old.difference(new).cloned().collect(),
            kept: old.intersection(new).cloned().collect(),
        }
    }
}

fn exports(old: Option<&Snapshot>, new: Option<&Snapshot>) -> Vec<ExportChange> {
    let [old, new] = [old, new].map(|side| side.map(types).unwrap_or_default());
    let keys: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    let differing = keys.into_iter().filter(|key| old.get(*key) != new.get(*key));
    differing
        .map(|key @ (module, name)| ExportChange {
            module: (*module).clone(),
            name: name.cloned(),
            before: old.get(key).copied().cloned(),
            after: new.get(key).copied().cloned(),
        })
        .collect()
}

/// The `typeof` of each module and each of its exports.
fn types(snapshot: &Snapshot) -> BTreeMap<(&String, Option<&String>), &String> {
    let mut types = BTreeMap::new();
    for (specifier, module) in &snapshot.modules {
        types.insert((specifier, None), &module.kind);
        types.extend(module.exports.iter().map(|(name, kind)| ((specifier, Some(name)), kind)));
    }
    types
}
