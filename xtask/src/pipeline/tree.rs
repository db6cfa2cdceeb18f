//! A library's dependency tree, walked level by level so that each level is fetched in parallel.

use std::collections::{BTreeMap, BTreeSet};

use super::resolve::{Request, Resolver};
use super::store::Fetched;
use super::{Job, notices};
use crate::lock::{self, Edge, PackageId};
use crate::manifest::Library;
use crate::parallel;
use crate::problem::Problem;
use crate::target::requested_range;

/// Far above any library that is fit for a sandbox.
const MAX_PACKAGES: usize = 2000;

/// Every package that a library's bundle may draw on.
pub struct Tree {
    pub root: PackageId,
    pub nodes: BTreeMap<PackageId, Node>,
    /// Vendored libraries that the tree shares instead of holding a copy.
    pub peers: BTreeSet<String>,
}

pub struct Node {
    pub fetched: Fetched,
    pub dependencies: BTreeMap<String, Edge>,
}

impl Tree {
    pub fn resolve(job: &Job, library: &Library) -> Result<Self, Problem> {
        let root = PackageId::new(&library.name, &library.version);
        let resolver = Resolver::new(job, library)?;
        let mut tree = Self { root: root.clone(), nodes: BTreeMap::new(), peers: BTreeSet::new() };
        let mut level = BTreeMap::from([(root.clone(), job.fetch(&root)?)]);
        while !level.is_empty() {
            let ids: Vec<PackageId> = level.keys().cloned().collect();
            let node = |(id, fetched)| (id, Node { fetched, dependencies: BTreeMap::new() });
            tree.nodes.extend(std::mem::take(&mut level).into_iter().map(node));
            if tree.nodes.len() > MAX_PACKAGES {
                let message = format!("{root} depends on more than {MAX_PACKAGES} packages");
                return Err(Problem::refused("tree", message));
            }
            ids.iter().for_each(|id| tree.share_peers_of(id, job));
            let mut requests = Vec::new();
            for id in &ids {
                requests.extend(tree.requests_of(id, job)?);
            }
            let resolved = parallel::map(&requests, |request| resolver.resolve(request, &tree));
            for (request, resolved) in requests.into_iter().zip(resolved) {
                let Some((id, fetched)) = resolved? else { continue };
                if !tree.nodes.contains_key(&id) {
                    level.insert(id.clone(), fetched);
                }
                let parent = tree.nodes.get_mut(&request.parent).expect("it made this request");
                parent
                    .dependencies
                    .insert(request.alias, Edge { range: request.spec, package: id });
            }
        }
        Ok(tree)
    }

    /// A peer that the tree already holds is satisfied by that copy, as under npm.
    fn share_peers_of(&mut self, id: &PackageId, job: &Job) {
        for name in self.nodes[id].fetched.package.manifest.peer_dependencies.keys() {
            let held = self.nodes.keys().any(|other| other.name == *name);
            if !held && job.manifest.libraries.contains_key(name) {
                self.peers.insert(name.clone());
            }
        }
    }

    fn requests_of(&self, id: &PackageId, job: &Job) -> Result<Vec<Request>, Problem> {
        let package = &self.nodes[id].fetched.package;
        let manifest = &package.manifest;
        let peers = manifest.peer_dependencies.iter();
        let mut wanted: BTreeMap<&String, &String> =
            peers.filter(|(name, _)| !manifest.optional_peers.contains(*name)).collect();
        wanted.extend(manifest.dependencies.iter().chain(&manifest.optional_dependencies));

        let mut requests = Vec::new();
        let overrides = &job.manifest.libraries[&self.root.name].overrides;
        for (alias, spec) in wanted {
            let spec = overrides.get(alias).unwrap_or(spec);
            // One of `bundleDependencies`: the tarball's own copy is the one that Node would load.
            if package.files.contains_key(&format!("node_modules/{alias}/package.json")) {
                continue;
            }
            if !self.peers.contains(alias) {
                let optional = manifest.optional_dependencies.contains_key(alias);
                requests.push(Request {
                    parent: id.clone(),
                    alias: alias.clone(),
                    spec: spec.clone(),
                    optional,
                });
                continue;
            }
            let shared = &job.manifest.libraries[alias].version;
            let as_peer = manifest.peer_dependencies.contains_key(alias);
            if !as_peer && !requested_range(spec).satisfies(shared) {
                let root = &self.root;
                let message =
                    format!("{id} needs {alias} at {spec}, but {root} shares {alias} {shared}");
                return Err(Problem::refused("peer", message)
                    .hint("a bundle cannot both share a library and hold a copy; move one pin"));
            }
        }
        Ok(requests)
    }

    /// Names that the tree may import and does not hold: shared peers, and whatever is optional.
    pub fn outside(&self) -> BTreeSet<&str> {
        let manifests = self.nodes.values().map(|node| &node.fetched.package.manifest);
        let optional =
            manifests.flat_map(|m| m.optional_dependencies.keys().chain(&m.optional_peers));
        let held = |name: &String| {
            *name == self.root.name
                || self.nodes.values().any(|node| node.dependencies.contains_key(name))
        };
        optional.filter(|name| !held(name)).chain(&self.peers).map(String::as_str).collect()
    }

    /// The tree as the lock records it, given the files of each package that reach the bundle.
    pub fn to_lock(
        &self,
        inputs: &BTreeMap<PackageId, BTreeSet<String>>,
    ) -> BTreeMap<PackageId, lock::Package> {
        let entry = |(id, node): (&PackageId, &Node)| {
            let manifest = &node.fetched.package.manifest;
            let package = lock::Package {
                integrity: node.fetched.integrity.clone(),
                license: notices::license(&node.fetched.package, inputs.get(id)),
                bundled: inputs.contains_key(id),
                install_scripts: manifest.install_scripts.clone(),
                dependencies: node.dependencies.clone(),
                peer_dependencies: manifest.peer_dependencies.clone(),
            };
            (id.clone(), package)
        };
        self.nodes.iter().map(entry).collect()
    }
}
