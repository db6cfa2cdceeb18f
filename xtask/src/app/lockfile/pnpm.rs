//! `pnpm-lock.yaml`, versions 6, 9 and 13.

use std::collections::HashMap;

use super::folders::{LockedFolder, LockedFolders, lockfile_version};
use super::releases::AppReleases;
use crate::app::file::FileError;
use crate::app::manifest::DEV_LAST;
use crate::app::spec::{Installed, NonRegistry, catalog_name, split_registry};
use crate::model::app_release::{OF_TAR, ReleaseOrigin};
use crate::model::spec::split_name;
use crate::model::syntax::SyntaxNode;

pub fn read(tree: SyntaxNode, releases: &mut AppReleases) -> Result<LockedFolders, FileError> {
    let version = lockfile_version(&tree)?.to_owned();
    if !matches!(&*version, "6.0" | "6.1" | "9.0" | "13.0") {
        return Err(FileError::Unsupported { found: version, supported: "6.0, 6.1, 9.0 or 13.0" });
    }
    let settings = tree.get("settings");
    let hashes_tars = match settings.get("integrityTarget").text() {
        None | Some("tgz" | "tarball") => false,
        Some("tar") => true,
        Some(_) => return Err(FileError::UnknownSetting("integrityTarget".into())),
    };

    let mut packages = HashMap::new();
    for (key, entry) in tree.get("packages").entries() {
        let (source, origin) = source(bare(key), entry);
        // Version 13 moved these out of `resolution`.
        let field = |name| entry.get("resolution").get(name).text().or(entry.get(name).text());
        let prefix = if hashes_tars || field("revision").is_some() { OF_TAR } else { "" };
        let integrity = field("integrity").map(|hash| [prefix, hash].concat());
        releases.add(&source, integrity.as_deref(), origin);
        packages.insert(bare(key), source);
    }

    let mut folders = HashMap::new();
    for (path, project) in projects(&tree) {
        let mut folder = LockedFolder::default();
        for (name, spec, reference) in dependencies(project, &tree) {
            if folder.recorded.insert(name.into(), spec.into()).is_some() {
                return Err(FileError::Malformed(format!("one project lists {name:?} twice")));
            }
            let source = match reference.split_once(':') {
                Some(("link" | "workspace", _)) => Some(&Installed::Other(NonRegistry::Local)),
                // Version 6 refers to another source by its whole key.
                _ => packages.get(&*package_key(name, reference)).or(packages.get(bare(reference))),
            };
            folder.installed.extend(source.map(|source| (name.into(), source.clone())));
        }
        folders.insert(path.into(), folder);
    }
    let holder = if version == "13.0" { tree.take("settings") } else { tree };
    let patch_selectors = holder.get("patchedDependencies").clone();
    let overrides = holder.take("overrides");
    Ok(LockedFolders { folders, version, overrides, patch_selectors, ..LockedFolders::default() })
}

/// Each project's entry, by its path from the root.
pub fn projects(tree: &SyntaxNode) -> Vec<(&str, &SyntaxNode)> {
    let listed = ["importers", "projects"].iter().flat_map(|key| tree.get(key).entries());
    let listed: Vec<_> =
        listed.map(|(path, it)| (if path == "." { "" } else { path }, it)).collect();
    // Version 6 puts a lone project's dependencies at the top.
    if listed.is_empty() { vec![("", tree)] } else { listed }
}

/// The name, the spec and the reference to a package of each of a project's dependencies.
pub fn dependencies<'a>(
    project: &'a SyntaxNode,
    tree: &'a SyntaxNode,
) -> impl Iterator<Item = (&'a str, &'a str, &'a str)> {
    let catalogs = tree.get("settings").get("catalogs");
    DEV_LAST.iter().flat_map(|section| project.get(section).entries()).map(|(name, entry)| {
        let spec = entry.text().or(entry.get("specifier").text()).unwrap_or_default();
        let locked = catalog_name(spec).filter(|_| entry.text().is_some());
        let locked = locked.map_or(entry, |catalog| catalogs.get(catalog).get(name));
        (name.as_str(), spec, reference(locked))
    })
}

/// Version 13 writes a lone spec where the version follows from it.
pub fn reference(entry: &SyntaxNode) -> &str {
    entry.text().or(entry.get("version").text()).unwrap_or_default()
}

/// The key under `packages` that a dependency refers to. An alias holds a name of its own.
pub fn package_key(name: &str, reference: &str) -> String {
    let reference = bare(reference.trim_start_matches("npm:"));
    let (registry, rest) = split_registry(reference).unwrap_or(("", reference));
    match (registry, split_name(rest)) {
        ("", (target, Some(_))) if !target.contains(':') => rest.into(),
        ("", _) => format!("{name}@{rest}"),
        (_, (target, Some(version))) => format!("{target}@{registry}:{version}"),
        _ => format!("{name}@{reference}"),
    }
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

pub fn source(key: &str, entry: &SyntaxNode) -> (Installed, Option<ReleaseOrigin>) {
    if let (name, Some(version)) = split_name(key)
        && let Some((registry, version)) = split_registry(version)
    {
        return (Installed::of(name, version), Some(ReleaseOrigin::Named(registry.into())));
    }
    let resolution = entry.get("resolution");
    let tarball = resolution.get("tarball").text().unwrap_or_default();
    let source = match (resolution.get("type").text(), entry.get("name").text(), split_name(key)) {
        (Some("git"), ..) => Installed::Other(NonRegistry::Git),
        (Some("directory"), ..) => Installed::Other(NonRegistry::Local),
        // Version 6 starts the key of a release from a second registry with that registry's host.
        (_, Some(name), _) if key.contains(&format!("/{name}@")) => {
            Installed::of(name, key.rsplit('@').next().unwrap_or_default())
        }
        (_, None, (name, Some(version))) => Installed::of(name, version),
        _ => Installed::Other(NonRegistry::of(tarball)),
    };
    (source, ReleaseOrigin::of(tarball))
}

/// A key or version without its peers and patch, and without version 6's leading slash.
pub fn bare(key: &str) -> &str {
    key.trim_start_matches('/').split('(').next().unwrap_or_default()
}
