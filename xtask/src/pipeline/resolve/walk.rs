//! Walks a dependency tree level by level, so that each level is fetched in parallel.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::chooser::{DependencyChooser, DependencyLine};
use super::fetcher::PackageFetcher;
use super::patcher::PackagePatcher;
use super::tree::{DependencyTree, TreePackage};
use crate::model::code::ProblemCode;
use crate::model::lock::LockedDependency;
use crate::model::manifest::ProjectManifest;
use crate::model::package_id::PackageId;
use crate::model::pinned_library::PinnedLibrary;
use crate::model::problem::Problem;
use crate::model::spec::DependencySpec;
use crate::model::wording::shell_word;

/// Far above any library that is fit for a sandbox.
const MAX_PACKAGES: usize = 2000;

/// Fetches a library's package and all that it depends on. `manifest` says which peers are
/// vendored.
pub fn tree(
    library: &PinnedLibrary,
    manifest: &ProjectManifest,
    chooser: &DependencyChooser,
    fetcher: &PackageFetcher,
    patcher: &PackagePatcher,
) -> Result<DependencyTree, Problem> {
    let root = PackageId::new(&library.name, &library.version);
    let mut tree =
        DependencyTree { root: root.clone(), packages: BTreeMap::new(), peers: BTreeSet::new() };
    let mut level = BTreeMap::from([(root.clone(), fetcher.fetch(&root)?)]);
    while !level.is_empty() {
        let ids: Vec<PackageId> = level.keys().cloned().collect();
        let entry = |(id, fetched)| {
            (id, TreePackage { fetched, dependencies: BTreeMap::new(), patches: Vec::new() })
        };
        tree.packages.extend(std::mem::take(&mut level).into_iter().map(entry));
        if tree.packages.len() > MAX_PACKAGES {
            let message = format!("{root} depends on more than {MAX_PACKAGES} packages");
            return Err(Problem::refused(ProblemCode::Tree, message)
                .hint("choose a smaller library, or a version with fewer dependencies"));
        }
        ids.iter().try_for_each(|id| patcher.patch(id, &mut tree))?;
        ids.iter().for_each(|id| share_peers_of(id, &mut tree, manifest));
        let mut lines = Vec::new();
        for id in &ids {
            lines.extend(lines_of(id, &tree, manifest)?);
        }
        let resolved: Vec<_> = lines.par_iter().map(|line| chooser.resolve(line, &tree)).collect();
        for (line, resolved) in lines.into_iter().zip(resolved) {
            let Some((id, fetched)) = resolved? else { continue };
            if !tree.packages.contains_key(&id) {
                level.insert(id.clone(), fetched);
            }
            let parent = tree.packages.get_mut(&line.parent).expect("the line came from it");
            parent
                .dependencies
                .insert(line.alias, LockedDependency { range: line.declared, package: id });
        }
    }
    patcher.check_agreement(&tree)?;
    Ok(tree)
}

/// A peer that the tree already holds is satisfied by that copy, as under npm.
fn share_peers_of(id: &PackageId, tree: &mut DependencyTree, manifest: &ProjectManifest) {
    for name in tree.packages[id].fetched.package.package_json.peer_dependencies.keys() {
        let held = tree.packages.keys().any(|other| other.name == *name);
        if !held && manifest.libraries.contains_key(name) {
            tree.peers.insert(name.clone());
        }
    }
}

/// The dependencies of a package that need a version chosen.
fn lines_of(
    id: &PackageId,
    tree: &DependencyTree,
    manifest: &ProjectManifest,
) -> Result<Vec<DependencyLine>, Problem> {
    let package = &tree.packages[id].fetched.package;
    let declared = &package.package_json;
    let peers = declared.peer_dependencies.iter();
    let mut wanted: BTreeMap<&String, &String> =
        peers.filter(|(name, _)| !declared.optional_peers.contains(*name)).collect();
    wanted.extend(declared.dependencies.iter().chain(&declared.optional_dependencies));

    let mut lines = Vec::new();
    let overrides = &manifest.libraries[&tree.root.name].overrides;
    for (alias, asked) in wanted {
        let spec = overrides.get(alias).unwrap_or(asked);
        // One of `bundleDependencies`: the tarball's own copy is the one that Node would load.
        if package.files.contains_key(&format!("node_modules/{alias}/package.json")) {
            continue;
        }
        if !tree.peers.contains(alias) {
            let optional = declared.optional_dependencies.contains_key(alias);
            lines.push(DependencyLine {
                parent: id.clone(),
                alias: alias.clone(),
                declared: asked.clone(),
                spec: spec.clone(),
                optional,
            });
            continue;
        }
        let shared = &manifest.libraries[alias].version;
        let as_peer = declared.peer_dependencies.contains_key(alias);
        if !as_peer && !DependencySpec::parse(alias, spec).range().satisfies(shared) {
            let root = &tree.root;
            let message =
                format!("{id} needs {alias} at {spec}, but {root} shares {alias} {shared}");
            return Err(Problem::refused(ProblemCode::Peer, message)
                .hint(format!("a bundle cannot both share a library and hold a copy; run `cargo vendored upgrade {}`, or choose another version of {}", shell_word(&format!("{alias}@{spec}")), root.name)));
        }
    }
    Ok(lines)
}
