//! `bun.lock`, versions 0 to 3.

use std::collections::{HashMap, HashSet};

use super::folders::{LockedFolder, LockedFolders, lockfile_version};
use super::releases::AppReleases;
use crate::app::file::FileError;
use crate::app::spec::{Installed, split_last_package};
use crate::model::app_release::ReleaseOrigin;
use crate::model::spec::split_name;
use crate::model::syntax::SyntaxNode;

pub fn read(tree: &SyntaxNode, releases: &mut AppReleases) -> Result<LockedFolders, FileError> {
    let found = lockfile_version(tree)?;
    if !matches!(found, "0" | "1" | "2" | "3") {
        return Err(FileError::Unsupported { found: found.into(), supported: "0 to 3" });
    }
    let is_configured = match tree.get("configVersion").text() {
        None | Some("0") => false,
        Some("1") => true,
        Some(_) => return Err(FileError::UnknownSetting("configVersion".into())),
    };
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
    let (mut nested, mut shipped) = (HashMap::new(), HashSet::new());
    for (key, entry) in packages {
        let (name, version) = resolution(entry);
        let source = Installed::of(name, version);
        let field = |index: usize| entry.items().get(index).and_then(SyntaxNode::text);
        releases.add(&source, field(3), field(1).and_then(ReleaseOrigin::of));
        let (parents, name) = split_last_package(key);
        if let Some(folder) =
            paths.get(parents.trim_end_matches('/')).and_then(|path| folders.get_mut(*path))
        {
            folder.installed.insert(name.into(), source);
        } else {
            let is_shipped = entry.items().iter().any(|it| it.get("bundled").is_true());
            shipped.extend(is_shipped.then(|| key.clone()));
            nested.insert(key.clone(), source);
        }
    }

    let isolated_by_default = is_configured && workspaces.len() > 1;
    let patch_selectors = tree.get("patchedDependencies").clone();
    Ok(LockedFolders {
        folders,
        nested,
        shipped,
        patch_selectors,
        isolated_by_default,
        ..LockedFolders::default()
    })
}

/// An entry is a list that starts with `name@version`, or with another source after the `@`.
fn resolution(entry: &SyntaxNode) -> (&str, &str) {
    let (name, version) =
        split_name(entry.items().first().and_then(SyntaxNode::text).unwrap_or_default());
    (name, version.unwrap_or_default())
}
