//! What a patch may change in a `package.json`.
//!
//! The guardrail, the licence policy and `audit` judge releases, so a patch must not make a package
//! pass for another. It is free to change how the package is loaded, as through `exports`.

use std::collections::BTreeMap;

use serde_json::Value;

use super::error::PatchError;
use crate::model::patch::PatchOwner;
use crate::npm::{PackageFile, PackageJson, UnpackedPackage};

const FILE: &str = "package.json";

/// The declarations of `before`, with the dependencies that the patched `files` add.
pub fn patched(
    before: &UnpackedPackage,
    files: &BTreeMap<String, PackageFile>,
    owner: PatchOwner,
) -> Result<PackageJson, PatchError> {
    refuse_other_packages_inside(&before.files, files)?;
    let refused = |what: &str| PatchError::Refused(format!("it {what}"));
    let file = files.get(FILE).ok_or_else(|| refused("deletes package.json"))?;
    let new = PackageJson::parse(&file.bytes, false)
        .map_err(|why| refused(&format!("breaks package.json: {why}")))?;
    let old = &before.package_json;
    if new.name != old.name || new.license != old.license {
        return Err(refused("changes the package's name or licence"));
    }
    if new.version != old.version && owner == PatchOwner::Own {
        return Err(refused("changes the version, which only `upgrade` may"));
    }
    // A package manager has chosen the dependencies before it patches, so the app keeps the old
    // ranges too.
    let mut declared = PackageJson { version: new.version, json: new.json, ..old.clone() };
    for (name, range) in new.dependencies {
        let sections = [&old.dependencies, &old.optional_dependencies, &old.peer_dependencies];
        match sections.iter().find_map(|section| section.get(&name)) {
            None => drop(declared.dependencies.insert(name, range)),
            Some(old) if *old != range && owner == PatchOwner::Own => {
                let what =
                    format!("changes the range of {name:?}; use `overrides` in registry.toml");
                return Err(refused(&what));
            }
            Some(_) => {}
        }
    }
    Ok(declared)
}

/// The packages that ship inside this one must stay the releases that they are.
fn refuse_other_packages_inside(
    before: &BTreeMap<String, PackageFile>,
    after: &BTreeMap<String, PackageFile>,
) -> Result<(), PatchError> {
    let identity = |file: &PackageFile| {
        let text = String::from_utf8_lossy(&file.bytes);
        let json: Value =
            serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default();
        ["name", "version", "license", "licenses", "private"].map(|key| json[key].clone())
    };
    for path in before.keys().chain(after.keys()) {
        let Some(folder) = path.strip_suffix(FILE).filter(|it| it.ends_with('/')) else { continue };
        let is_installed = folder.split('/').any(|part| part == "node_modules");
        let is_same = match (before.get(path).map(identity), after.get(path).map(identity)) {
            (Some(old), Some(new)) => old == new,
            (Some([name, ..]), None) => {
                name.is_null() || !after.keys().any(|it| it.starts_with(folder))
            }
            (None, _) => !is_installed,
        };
        if !is_same {
            return Err(PatchError::Refused(format!("it changes which package {folder:?} is")));
        }
    }
    Ok(())
}
