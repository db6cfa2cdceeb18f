//! `bun.lock`, of every version.

use std::collections::HashMap;

use super::folders::{LockedFolder, LockedFolders, lockfile_version};
use super::releases::AppReleases;
use crate::app::file::FileError;
use crate::app::spec::{Installed, split_last_package};
use crate::app::syntax::SyntaxNode;
use crate::model::spec::split_name;

pub fn read(tree: &SyntaxNode, releases: &mut AppReleases) -> Result<LockedFolders, FileError> {
    lockfile_version(tree)?;
    let workspaces = tree.get("workspaces").entries();
    let mut folders: HashMap<String, LockedFolder> = workspaces
        .iter()
        .map(|(path, entry)| (path.clone(), LockedFolder::recording(entry)))
        .collect();

    // A package's key is the names of its parents and its own, and a workspace is such a parent.
    let packages = tree.get("packages").entries();
    let mut paths = HashMap::from([("", "")]);
    for (key, entry) in packages {
        if let Some(path) = resolution(entry).1.strip_prefix("workspace:") {
            paths.insert(key, path);
        }
    }
    for (key, entry) in packages {
        let (name, version) = resolution(entry);
        let source = Installed::of(name, version);
        releases.add(&source, entry.items().get(3).and_then(SyntaxNode::text));
        let (parents, name) = split_last_package(key);
        if let Some(folder) =
            paths.get(parents.trim_end_matches('/')).and_then(|path| folders.get_mut(*path))
        {
            folder.installed.insert(name.into(), source);
        }
    }

    let is_configured = tree.get("configVersion").text().is_some_and(|version| version != "0");
    let isolated_by_default = is_configured && workspaces.len() > 1;
    Ok(LockedFolders { folders, isolated_by_default, ..LockedFolders::default() })
}

/// An entry is a list that starts with `name@version`, or with another source after the `@`.
fn resolution(entry: &SyntaxNode) -> (&str, &str) {
    let (name, version) =
        split_name(entry.items().first().and_then(SyntaxNode::text).unwrap_or_default());
    (name, version.unwrap_or_default())
}
