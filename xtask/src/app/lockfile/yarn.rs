//! `yarn.lock`, classic and berry.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;

use super::releases::AppReleases;
use crate::app::file::FileError;
use crate::app::spec::{Installed, NonRegistry, Requirement, canonical};
use crate::model::app_release::ReleaseOrigin;
use crate::model::integrity::sri;
use crate::model::spec::split_name;
use crate::model::syntax::{Syntax, SyntaxNode};

/// The packages of a yarn lockfile, and the specs that lead to each.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct YarnGraph {
    pub is_berry: bool,
    pub packages: Vec<YarnPackage>,
    /// Berry's workspaces by their path from the root, as indices into `packages`.
    workspaces: HashMap<String, usize>,
    /// Indices into `packages`, by the name that is required and then by canonical spec.
    specs: HashMap<String, HashMap<String, usize>>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct YarnPackage {
    pub source: Installed,
    entry: SyntaxNode,
}

pub fn is_berry(text: &str) -> bool {
    text.lines().any(|line| line.trim_start_matches('\u{feff}').starts_with("__metadata:"))
}

pub fn check_classic_version(text: &str) -> Result<(), FileError> {
    match text.lines().take(4).find_map(|line| line.trim().strip_prefix("# yarn lockfile v")) {
        None | Some("1") => Ok(()),
        Some(found) => Err(FileError::Unsupported { found: found.into(), supported: "1" }),
    }
}

pub fn read(
    tree: SyntaxNode,
    syntax: Syntax,
    releases: &mut AppReleases,
) -> Result<YarnGraph, FileError> {
    let found = tree.get("__metadata").get("version").text().unwrap_or_default();
    if syntax == Syntax::Yaml && !matches!(found.parse(), Ok(4..=10)) {
        return Err(FileError::Unsupported { found: found.into(), supported: "4 to 10" });
    }
    let SyntaxNode::Map(entries) = tree else {
        return Err(FileError::Malformed("it is not a list of packages".into()));
    };
    let mut graph = YarnGraph { is_berry: syntax == Syntax::Yaml, ..YarnGraph::default() };
    for (descriptors, entry) in entries.into_iter().filter(|(key, _)| key != "__metadata") {
        if entry.get("version").is_null() {
            return Err(FileError::Malformed(format!("{descriptors:?} has no version")));
        }
        let index = graph.packages.len();
        let descriptors = descriptors.split(',').map(|descriptor| parts(descriptor.trim()));
        let resolution = parts(entry.get("resolution").text().unwrap_or_default());
        let source = match graph.is_berry {
            true => berry_source(resolution),
            false => classic_source(descriptors.clone(), &entry),
        };
        match graph.is_berry {
            true => releases.add(&source, None, archive_origin(resolution.1)),
            false => add_classic_release(&source, &entry, releases),
        }
        for (name, spec) in descriptors {
            let specs = graph.specs.entry(name.into()).or_default();
            specs.insert(canonical(name, spec).into_owned(), index);
        }
        let package = YarnPackage { source, entry };
        graph.workspaces.extend(package.workspace().map(|path| (path.into(), index)));
        graph.packages.push(package);
    }
    Ok(graph)
}

impl YarnGraph {
    /// The index of the package that `spec` gets.
    pub fn find(&self, name: &str, spec: &str) -> Option<usize> {
        self.specs.get(name)?.get(&*canonical(name, spec)).copied()
    }

    /// The indices of the packages that are required as `name`, some more than once.
    pub fn copies(&self, name: &str) -> impl Iterator<Item = usize> {
        self.specs.get(name).into_iter().flat_map(HashMap::values).copied()
    }

    pub fn workspace(&self, path: &str) -> Option<&YarnPackage> {
        self.workspaces.get(path).map(|&index| &self.packages[index])
    }
}

impl YarnPackage {
    /// Only berry records the name.
    pub fn name_and_version(&self) -> (&str, &str) {
        (self.resolution().0, self.entry.get("version").text().unwrap_or_default())
    }

    /// Its path from the root, if it is a workspace.
    pub fn workspace(&self) -> Option<&str> {
        let path = self.resolution().1.strip_prefix("workspace:")?;
        Some(if path == "." { "" } else { path })
    }

    fn resolution(&self) -> (&str, &str) {
        parts(self.entry.get("resolution").text().unwrap_or_default())
    }

    /// The name and spec of each dependency, as its manifest declared them.
    pub fn dependencies(&self) -> impl Iterator<Item = (&str, &str)> {
        ["dependencies", "optionalDependencies"].iter().flat_map(|key| self.entry.get(key).pairs())
    }
}

fn parts(descriptor: &str) -> (&str, &str) {
    let (name, spec) = split_name(descriptor);
    (name, spec.unwrap_or_default())
}

/// Berry records a tarball's address only where it is not the registry's usual one.
fn archive_origin(reference: &str) -> Option<ReleaseOrigin> {
    let (_, address) = reference.split_once("__archiveUrl=")?;
    ReleaseOrigin::of(&percent_decode_str(address).decode_utf8_lossy())
}

/// Before it had `integrity`, yarn 1 put the SHA-1 at the end of the address.
fn add_classic_release(source: &Installed, entry: &SyntaxNode, releases: &mut AppReleases) {
    let address = entry.get("resolved").text().unwrap_or_default();
    let integrity = entry.get("integrity").text().map(str::to_owned).or_else(|| {
        let digest = hex::decode(address.split_once('#')?.1).ok()?;
        (digest.len() == 20).then(|| sri("sha1", &digest))
    });
    releases.add(source, integrity.as_deref(), ReleaseOrigin::of(address));
}

fn berry_source((name, reference): (&str, &str)) -> Installed {
    Installed::of(name, &canonical(name, reference))
}

/// Yarn 1 does not record where a package came from, but its specs show it. One spec that is not a
/// range is enough, because a resolution files the ranges that it replaces under its own spec.
fn classic_source<'a>(
    descriptors: impl Iterator<Item = (&'a str, &'a str)>,
    entry: &SyntaxNode,
) -> Installed {
    let mut real_name = None;
    for (name, spec) in descriptors {
        match Requirement::parse(name, spec) {
            Requirement::Other(origin) => return Installed::Other(origin),
            Requirement::Release { name: target, .. } if target != name || real_name.is_none() => {
                real_name = Some(target);
            }
            Requirement::Release { .. } => {}
        }
    }
    match (real_name, entry.get("version").text()) {
        (Some(name), Some(version)) => Installed::of(&name, version),
        _ => Installed::Other(NonRegistry::Unknown),
    }
}
