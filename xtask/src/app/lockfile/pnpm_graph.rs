//! What depends on what in `pnpm-lock.yaml`. Only an install that hoists needs it, so it is read apart.

use std::collections::{HashMap, HashSet};

use super::pnpm::{bare, dependencies, package_key, projects, reference, source};
use crate::app::file::FileError;
use crate::app::spec::Installed;
use crate::model::syntax::{self, Syntax};

/// The name that is required, and the key of the package that it gets.
type DependencyEdge = (String, String);

#[derive(Debug, Default)]
pub struct PnpmGraph {
    /// By the project's path from the root.
    projects: HashMap<String, Vec<DependencyEdge>>,
    /// By key, with the dependencies of all its variants.
    packages: HashMap<String, Vec<DependencyEdge>>,
    sources: HashMap<String, Installed>,
    /// The keys that each name leads to.
    copies: HashMap<String, HashSet<String>>,
}

impl PnpmGraph {
    pub fn parse(text: &str) -> Result<PnpmGraph, FileError> {
        let tree = syntax::parse(Syntax::Yaml, text)?;
        let edge = |name: &str, reference: &str| (name.to_owned(), package_key(name, reference));
        let mut graph = PnpmGraph::default();
        for (path, project) in projects(&tree) {
            let edges = dependencies(project, &tree).map(|(name, _, to)| edge(name, to));
            graph.projects.insert(path.into(), edges.collect());
        }
        for (key, entry) in tree.get("packages").entries() {
            graph.sources.insert(bare(key).into(), source(bare(key), entry).0);
        }
        for (key, entry) in ["packages", "snapshots"].iter().flat_map(|it| tree.get(it).entries()) {
            let sections = ["dependencies", "optionalDependencies"].iter();
            let listed = sections.flat_map(|section| entry.get(section).entries());
            // Version 13 has the version of a peer beside its range.
            let peers = entry.get("peerDependencies").entries().iter();
            let peers = peers.filter(|(_, peer)| !peer.get("version").is_null());
            let edges = listed.chain(peers).map(|(name, to)| edge(name, reference(to)));
            graph.packages.entry(bare(key).into()).or_default().extend(edges);
        }
        for (name, key) in graph.projects.values().chain(graph.packages.values()).flatten() {
            graph.copies.entry(name.clone()).or_default().insert(key.clone());
        }
        Ok(graph)
    }

    /// What is required as `name` anywhere, which may be an alias of another package.
    pub fn copies(&self, name: &str) -> impl Iterator<Item = &Installed> {
        self.copies.get(name).into_iter().flatten().filter_map(|key| self.sources.get(key))
    }

    pub fn has_one_copy(&self, name: &str) -> bool {
        self.copies.get(name).is_none_or(|keys| keys.len() == 1)
    }

    /// The copies of `wanted` that a project leads to, through packages whose name passes `follow`.
    pub fn copies_below(
        &self,
        project: &str,
        wanted: &str,
        follow: impl Fn(&str) -> bool,
    ) -> Vec<&Installed> {
        let mut pending: Vec<_> = self.projects.get(project).into_iter().flatten().collect();
        let (mut seen, mut copies) = (HashSet::new(), Vec::new());
        while let Some(edge @ (name, key)) = pending.pop() {
            if !seen.insert(edge) {
                continue;
            }
            if name == wanted {
                copies.extend(self.sources.get(key));
            } else if follow(name) {
                pending.extend(self.packages.get(key).into_iter().flatten());
            }
        }
        copies
    }
}
