//! `pnpm-lock.yaml`, versions 6 and 9.

use std::collections::HashMap;

use super::{Folder, Folders, Releases, lockfile_version};
use crate::app::FileError;
use crate::app::manifest::DEV_LAST;
use crate::app::spec::{Origin, Source, split_name};
use crate::app::syntax::Node;

/// Sources by their key under `packages`, without what [`bare`] strips.
type Packages<'a> = HashMap<&'a str, Source>;

pub fn read(tree: Node, releases: &mut Releases) -> Result<Folders, FileError> {
    let version = lockfile_version(&tree)?;
    if !matches!(version.split('.').next(), Some("6" | "9")) {
        return Err(FileError::Unsupported { found: version.into(), supported: "6 or 9" });
    }

    let mut packages = Packages::new();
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
    Ok(Folders { folders, overrides: tree.take("overrides"), ..Folders::default() })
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

fn folder(importer: &Node, packages: &Packages) -> Result<Folder, FileError> {
    let mut folder = Folder::default();
    for (name, entry) in DEV_LAST.iter().flat_map(|section| importer.get(section).entries()) {
        let spec = entry.get("specifier").text().unwrap_or_default();
        if folder.recorded.insert(name.clone(), spec.into()).is_some() {
            return Err(FileError::Malformed(format!("one project lists {name:?} twice")));
        }
        // A plain version, or the whole key of an alias or of another source.
        let reference = bare(entry.get("version").text().unwrap_or_default());
        let source = match reference.starts_with("link:") {
            true => Some(&Source::Other(Origin::Local)),
            false => packages.get(&*format!("{name}@{reference}")).or(packages.get(reference)),
        };
        folder.installed.extend(source.map(|source| (name.clone(), source.clone())));
    }
    Ok(folder)
}

fn source(key: &str, entry: &Node) -> Source {
    let resolution = entry.get("resolution");
    match (resolution.get("type").text(), entry.get("name").text(), split_name(key)) {
        (Some("git"), ..) => Source::Other(Origin::Git),
        (Some("directory"), ..) => Source::Other(Origin::Local),
        // Version 6 starts the key of a release from a second registry with that registry's host.
        (_, Some(name), _) if key.contains(&format!("/{name}@")) => {
            Source::of(name, key.rsplit('@').next().unwrap_or_default())
        }
        (_, None, (name, Some(version))) => Source::of(name, version),
        _ => Source::Other(Origin::of(resolution.get("tarball").text().unwrap_or_default())),
    }
}

/// A key or version without its peers and patch, and without version 6's leading slash.
fn bare(key: &str) -> &str {
    key.trim_start_matches('/').split('(').next().unwrap_or_default()
}
