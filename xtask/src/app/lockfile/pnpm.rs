//! `pnpm-lock.yaml`, versions 6 and 9.

use std::collections::HashMap;

use super::folders::{LockedFolder, LockedFolders, lockfile_version};
use super::releases::AppReleases;
use crate::app::file::FileError;
use crate::app::manifest::DEV_LAST;
use crate::app::spec::{Installed, NonRegistry};
use crate::app::syntax::SyntaxNode;
use crate::model::spec::split_name;

/// Packages by their key under `packages`, without what [`bare`] strips.
type PnpmPackages<'a> = HashMap<&'a str, Installed>;

pub fn read(tree: SyntaxNode, releases: &mut AppReleases) -> Result<LockedFolders, FileError> {
    let version = lockfile_version(&tree)?;
    if !matches!(version.split('.').next(), Some("6" | "9")) {
        return Err(FileError::Unsupported { found: version.into(), supported: "6 or 9" });
    }

    let mut packages = PnpmPackages::new();
    for (key, entry) in tree.get("packages").entries() {
        let source = source(bare(key), entry);
        releases.add(&source, entry.get("resolution").get("integrity").text());
        packages.insert(bare(key), source);
    }

    let mut folders = HashMap::new();
    // Version 6 puts a lone project's dependencies at the top.
    if tree.get("importers").is_null() {
        folders.insert(String::new(), folder(&tree, &packages)?);
    }
    for (path, importer) in tree.get("importers").entries() {
        let path = if path == "." { "" } else { path };
        folders.insert(path.into(), folder(importer, &packages)?);
    }
    Ok(LockedFolders { folders, overrides: tree.take("overrides"), ..LockedFolders::default() })
}

/// The text without a closing `snapshots` section, which is half of the parser's work and holds
/// nothing that is needed.
pub fn without_snapshots(text: &str) -> &str {
    match text.rsplit_once("\nsnapshots:") {
        Some((head, tail)) if tail.lines().all(|line| line.is_empty() || line.starts_with(' ')) => {
            &text[..=head.len()]
        }
        _ => text,
    }
}

fn folder(importer: &SyntaxNode, packages: &PnpmPackages) -> Result<LockedFolder, FileError> {
    let mut folder = LockedFolder::default();
    for (name, entry) in DEV_LAST.iter().flat_map(|section| importer.get(section).entries()) {
        let spec = entry.get("specifier").text().unwrap_or_default();
        if folder.recorded.insert(name.clone(), spec.into()).is_some() {
            return Err(FileError::Malformed(format!("one project lists {name:?} twice")));
        }
        // A plain version, or the whole key of an alias or of another source.
        let reference = bare(entry.get("version").text().unwrap_or_default());
        let source = match reference.starts_with("link:") {
            true => Some(&Installed::Other(NonRegistry::Local)),
            false => packages.get(&*format!("{name}@{reference}")).or(packages.get(reference)),
        };
        folder.installed.extend(source.map(|source| (name.clone(), source.clone())));
    }
    Ok(folder)
}

fn source(key: &str, entry: &SyntaxNode) -> Installed {
    let resolution = entry.get("resolution");
    match (resolution.get("type").text(), entry.get("name").text(), split_name(key)) {
        (Some("git"), ..) => Installed::Other(NonRegistry::Git),
        (Some("directory"), ..) => Installed::Other(NonRegistry::Local),
        // Version 6 starts the key of a release from a second registry with that registry's host.
        (_, Some(name), _) if key.contains(&format!("/{name}@")) => {
            Installed::of(name, key.rsplit('@').next().unwrap_or_default())
        }
        (_, None, (name, Some(version))) => Installed::of(name, version),
        _ => {
            Installed::Other(NonRegistry::of(resolution.get("tarball").text().unwrap_or_default()))
        }
    }
}

/// A key or version without its peers and patch, and without version 6's leading slash.
fn bare(key: &str) -> &str {
    key.trim_start_matches('/').split('(').next().unwrap_or_default()
}
