//! The packages that an upgrade adds, removes and moves.

use std::collections::BTreeMap;

use nodejs_semver::Version;
use rayon::prelude::*;
use serde::Serialize;

use crate::model::lock::{LockedLibrary, LockedPackage};
use crate::model::package_id::PackageId;
use crate::model::provenance::{Provenance, ProvenanceRecord};
use crate::npm::Client;

/// Added if it has no `before`, removed if it has no `after`. With one version on both sides, the
/// package entered or left the bundle.
#[derive(Serialize)]
pub struct PackageChange {
    pub name: String,
    pub before: Option<PackageFacts>,
    pub after: Option<PackageFacts>,
    /// Those that are new, or run another command than before.
    pub new_install_scripts: BTreeMap<String, String>,
    /// The publisher's message about the new version.
    pub deprecated: Option<String>,
    /// Why the registry could not say whether it is deprecated.
    pub deprecation_unknown: Option<String>,
}

#[derive(PartialEq, Serialize)]
pub struct PackageFacts {
    pub version: Version,
    pub license: Option<String>,
    pub bundled: bool,
    /// `None` unless it is verified.
    pub provenance: Option<SourceBuild>,
    /// For a release that was accepted without provenance, where earlier ones came from.
    pub expected_repository: Option<String>,
}

/// A [`Provenance`] as a review shows it.
#[derive(PartialEq, Serialize)]
pub struct SourceBuild {
    pub repository: String,
    pub workflow: String,
    pub commit: String,
}

impl From<&Provenance> for SourceBuild {
    fn from(provenance: &Provenance) -> Self {
        let Provenance { repository, workflow, commit, .. } = provenance.clone();
        Self { repository, workflow, commit }
    }
}

pub type PackageEntry<'a, T> = Option<(&'a PackageId, &'a T)>;

pub fn compare(
    client: &Client,
    old: Option<&LockedLibrary>,
    new: Option<&LockedLibrary>,
) -> Vec<PackageChange> {
    let none = BTreeMap::new();
    let [old_tree, new_tree] = [old, new].map(|side| side.map_or(&none, |side| &side.packages));
    let mut pairs = pair_up(old_tree, new_tree);
    pairs.retain(|(_, old, new)| facts(*old) != facts(*new));
    let changes = pairs.into_par_iter().map(|(name, old, new)| {
        let mut scripts = new.map(|(_, new)| new.install_scripts.clone()).unwrap_or_default();
        scripts.retain(|event, command| {
            old.is_none_or(|(_, old)| old.install_scripts.get(event) != Some(command))
        });
        let release = new.map(|(id, _)| client.release(&id.name, &id.version)).transpose();
        PackageChange {
            name: name.to_owned(),
            before: facts(old),
            after: facts(new),
            new_install_scripts: scripts,
            deprecation_unknown: release.as_ref().err().map(ToString::to_string),
            deprecated: release.ok().flatten().and_then(|release| release.deprecated),
        }
    });
    changes.collect()
}

/// Sets each package beside its successor. A tree may hold several versions of a name: one that
/// stays is its own successor, and the others pair off from the highest down.
pub fn pair_up<'a, T>(
    old: &'a BTreeMap<PackageId, T>,
    new: &'a BTreeMap<PackageId, T>,
) -> Vec<(&'a str, PackageEntry<'a, T>, PackageEntry<'a, T>)> {
    let mut gone = BTreeMap::<&str, Vec<_>>::new();
    for entry in old.iter().filter(|(id, _)| !new.contains_key(id)) {
        gone.entry(&entry.0.name).or_default().push(entry);
    }
    let mut pairs = Vec::new();
    for entry @ (id, _) in new.iter().rev() {
        let before = old.get_key_value(id).or_else(|| gone.get_mut(&*id.name)?.pop());
        pairs.push((&*id.name, before, Some(entry)));
    }
    pairs.extend(gone.into_values().flatten().map(|entry| (&*entry.0.name, Some(entry), None)));
    pairs.sort_by_key(|(_, old, new)| new.or(*old).map(|(id, _)| id));
    pairs
}

fn facts(entry: PackageEntry<LockedPackage>) -> Option<PackageFacts> {
    entry.map(|(id, package)| PackageFacts {
        version: id.version.clone(),
        license: package.license.clone(),
        bundled: package.bundled,
        provenance: package
            .provenance
            .as_ref()
            .and_then(ProvenanceRecord::verified)
            .map(SourceBuild::from),
        expected_repository: match &package.provenance {
            Some(ProvenanceRecord::Unverified(it)) => Some(it.expected_repository.clone()),
            _ => None,
        },
    })
}
