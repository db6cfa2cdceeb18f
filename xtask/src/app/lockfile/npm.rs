//! `package-lock.json` and `npm-shrinkwrap.json`, versions 1 to 4.

use std::collections::HashSet;

use super::folders::{LockedFolder, LockedFolders, lockfile_version};
use super::releases::AppReleases;
use crate::app::file::FileError;
use crate::app::spec::{Installed, NonRegistry};
use crate::model::app_release::ReleaseOrigin;
use crate::model::spec::split_name;
use crate::model::syntax::SyntaxNode;

pub fn read(tree: &SyntaxNode, releases: &mut AppReleases) -> Result<LockedFolders, FileError> {
    let mut folders = LockedFolders::default();
    folders.folders.insert(String::new(), LockedFolder::default());
    match lockfile_version(tree)? {
        "1" => read_nested(tree, "", &mut folders, releases),
        "2" | "3" | "4" => read_flat(tree.get("packages"), &mut folders, releases),
        found => return Err(FileError::Unsupported { found: found.into(), supported: "1 to 4" }),
    }
    Ok(folders)
}

/// Later versions list every package under its path.
fn read_flat(packages: &SyntaxNode, folders: &mut LockedFolders, releases: &mut AppReleases) {
    let packages = || packages.entries().iter().filter(|(_, it)| !it.get("extraneous").is_true());
    // A registry may serve tarballs from any address. So `resolved` marks a package as not from a
    // registry only if some spec is that very address.
    let asked_addresses: HashSet<&str> = packages()
        .flat_map(|(_, entry)| entry.entries())
        .filter(|(section, _)| section.ends_with("ependencies"))
        .flat_map(|(_, section)| section.pairs())
        .filter_map(|(_, spec)| spec.starts_with("http").then_some(spec))
        .collect();

    for (path, entry) in packages() {
        let Some((parent, name)) = split_path(path) else {
            let folder = folders.folders.entry(path.clone()).or_default();
            folder.recorded = LockedFolder::recording(entry).recorded;
            continue;
        };
        let source = match entry.get("resolved").text() {
            _ if entry.get("link").is_true() => Installed::Other(NonRegistry::Local),
            Some(address) if is_other_protocol(address) || asked_addresses.contains(address) => {
                Installed::Other(NonRegistry::of(address))
            }
            _ => Installed::of(
                entry.get("name").text().unwrap_or(name),
                entry.get("version").text().unwrap_or_default(),
            ),
        };
        add_release(&source, entry, releases);
        if let Some(patch) = entry.get("patched").get("path").text() {
            folders.patched_folders.push((name.into(), source.clone(), patch.into()));
        }
        folders.shipped.extend(entry.get("inBundle").is_true().then(|| path.clone()));
        if split_path(parent).is_none() {
            folders.folders.entry(parent.into()).or_default().installed.insert(name.into(), source);
        } else {
            folders.nested.insert(path.clone(), source);
        }
    }
}

/// Version 1 nests packages, and puts any other source in the version's place.
fn read_nested(
    node: &SyntaxNode,
    folder: &str,
    folders: &mut LockedFolders,
    releases: &mut AppReleases,
) {
    for (name, entry) in node.get("dependencies").entries() {
        let version = entry.get("version").text().unwrap_or_default();
        let source = match version.strip_prefix("npm:").map(split_name) {
            Some((target, version)) => Installed::of(target, version.unwrap_or_default()),
            None => Installed::of(name, version),
        };
        add_release(&source, entry, releases);
        let path = format!("{folder}/node_modules/{name}").trim_start_matches('/').to_owned();
        folders.shipped.extend(entry.get("bundled").is_true().then(|| path.clone()));
        if split_path(folder).is_none() {
            folders
                .folders
                .entry(folder.into())
                .or_default()
                .installed
                .insert(name.clone(), source);
        } else {
            folders.nested.insert(path.clone(), source);
        }
        let linked = version.strip_prefix("file:");
        if let Some(linked) = linked {
            folders.folders.entry(linked.into()).or_default();
        }
        read_nested(entry, linked.unwrap_or(&path), folders, releases);
    }
}

fn add_release(source: &Installed, entry: &SyntaxNode, releases: &mut AppReleases) {
    let origin = entry.get("resolved").text().and_then(ReleaseOrigin::of);
    releases.add(source, entry.get("integrity").text(), origin);
}

/// Splits an installed package's path into the folder that holds `node_modules`, and its name.
fn split_path(path: &str) -> Option<(&str, &str)> {
    path.rsplit_once("/node_modules/").or_else(|| Some(("", path.strip_prefix("node_modules/")?)))
}

fn is_other_protocol(address: &str) -> bool {
    !address.starts_with("http") && address.contains(':')
}
