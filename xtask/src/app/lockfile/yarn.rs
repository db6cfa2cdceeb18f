//! `yarn.lock`, classic and berry.

use std::collections::HashMap;

use super::Releases;
use crate::app::FileError;
use crate::app::spec::{Origin, Request, Source, canonical, split_name};
use crate::app::syntax::{Node, Syntax};

/// The packages of a yarn lockfile, and the specs that lead to each.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Graph {
    pub is_berry: bool,
    pub packages: Vec<Package>,
    /// Berry's workspaces by their path from the root, as indices into `packages`.
    workspaces: HashMap<String, usize>,
    /// Indices into `packages`, by the name that is required and then by canonical spec.
    specs: HashMap<String, HashMap<String, usize>>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Package {
    pub source: Source,
    entry: Node,
}

pub fn is_berry(text: &str) -> bool {
    text.lines().any(|line| line.trim_start_matches('\u{feff}').starts_with("__metadata:"))
}

pub fn read(tree: Node, syntax: Syntax, releases: &mut Releases) -> Result<Graph, FileError> {
    let Node::Map(entries) = tree else {
        return Err(FileError::Malformed("it is not a list of packages".into()));
    };
    let mut graph = Graph { is_berry: syntax == Syntax::Yaml, ..Graph::default() };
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
        releases.add(&source, entry.get("integrity").text());
        if let Some(path) = resolution.1.strip_prefix("workspace:") {
            graph.workspaces.insert(if path == "." { "" } else { path }.into(), index);
        }
        for (name, spec) in descriptors {
            let specs = graph.specs.entry(name.into()).or_default();
            specs.insert(canonical(name, spec).into_owned(), index);
        }
        graph.packages.push(Package { source, entry });
    }
    Ok(graph)
}

impl Graph {
    /// The index of the package that `spec` gets.
    pub fn find(&self, name: &str, spec: &str) -> Option<usize> {
        self.specs.get(name)?.get(&*canonical(name, spec)).copied()
    }

    /// The indices of the packages that are required as `name`, some more than once.
    pub fn copies(&self, name: &str) -> impl Iterator<Item = usize> {
        self.specs.get(name).into_iter().flat_map(HashMap::values).copied()
    }

    pub fn workspace(&self, path: &str) -> Option<&Package> {
        self.workspaces.get(path).map(|&index| &self.packages[index])
    }
}

impl Package {
    /// The name and spec of each dependency, as its manifest declared them.
    pub fn dependencies(&self) -> impl Iterator<Item = (&str, &str)> {
        ["dependencies", "optionalDependencies"].iter().flat_map(|key| self.entry.get(key).pairs())
    }
}

fn parts(descriptor: &str) -> (&str, &str) {
    let (name, spec) = split_name(descriptor);
    (name, spec.unwrap_or_default())
}

fn berry_source((name, reference): (&str, &str)) -> Source {
    Source::of(name, &canonical(name, reference))
}

/// Yarn 1 records no source, but the specs show it. One of them that is not a range is enough:
/// that is how a resolution sends ranges elsewhere.
fn classic_source<'a>(
    descriptors: impl Iterator<Item = (&'a str, &'a str)>,
    entry: &Node,
) -> Source {
    let mut real_name = None;
    for (name, spec) in descriptors {
        match Request::parse(name, spec) {
            Request::Other(origin) => return Source::Other(origin),
            Request::Registry { name: target, .. } if target != name || real_name.is_none() => {
                real_name = Some(target);
            }
            Request::Registry { .. } => {}
        }
    }
    match (real_name, entry.get("version").text()) {
        (Some(name), Some(version)) => Source::of(&name, version),
        _ => Source::Other(Origin::Unknown),
    }
}
