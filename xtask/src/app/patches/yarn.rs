//! Yarn's `patch:` protocol. It is part of a dependency's spec, so it reaches only the package that
//! has that spec, or whose spec a resolution replaces.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::copies::{CopyUsers, PatchedCopies, read_patch, unknown};
use crate::app::inputs::InstallInputs;
use crate::app::lockfile::YarnGraph;
use crate::app::manifest::{AppManifest, DEV_FIRST};
use crate::app::spec::{Installed, MAX_PATCH_DEPTH};
use crate::model::package_id::PackageId;
use crate::model::patch::PatchDialect;
use crate::model::spec::split_name;

pub fn read(inputs: &InstallInputs, graph: &YarnGraph) -> PatchedCopies {
    let mut search = YarnPatches { inputs, graph, copies: PatchedCopies::default() };
    if !graph.is_berry {
        return search.copies;
    }
    let root = &inputs.found.root;
    let mut declared = HashSet::new();
    for member in inputs.members() {
        for (name, _) in member.manifest.dependencies().filter(|(name, _)| declared.insert(*name)) {
            let spec = member.manifest.declared(name, DEV_FIRST).unwrap_or_default();
            let folder = root.join(&member.path);
            search.add(&member.manifest, Some(&folder), name, spec, CopyUsers::App);
        }
    }

    let resolutions = inputs.root().manifest.get("resolutions").pairs();
    let may_patch = |spec: &str| spec.starts_with("patch:") || spec.starts_with("catalog:");
    let replaced = Vec::from_iter(resolutions.filter(|(_, spec)| may_patch(spec)));
    for package in &graph.packages {
        let folder = package.workspace();
        if folder.is_some_and(|folder| inputs.members().any(|member| member.path == folder)) {
            continue;
        }
        for (name, spec) in package.dependencies() {
            if !may_patch(spec) && !replaced.iter().any(|(key, _)| key.contains(name)) {
                continue;
            }
            let (parent, version) = package.name_and_version();
            let manifest = AppManifest::named(parent, version);
            let folder = folder.map(|folder| root.join(folder));
            let users = CopyUsers::Packages([parent.into()].into());
            search.add(&manifest, folder.as_deref(), name, spec, users);
            // What the app does not declare, it gets by hoisting.
            if !declared.contains(name) {
                search.add(&manifest, folder.as_deref(), name, spec, CopyUsers::App);
            }
        }
    }
    search.copies
}

struct YarnPatches<'a> {
    inputs: &'a InstallInputs,
    graph: &'a YarnGraph,
    copies: PatchedCopies,
}

impl YarnPatches<'_> {
    /// Notes the patches, if any, of what `parent` gets for one of its dependencies. Only a
    /// workspace has a `folder`.
    fn add(
        &mut self,
        parent: &AppManifest,
        folder: Option<&Path>,
        name: &str,
        spec: &str,
        users: CopyUsers,
    ) {
        let (settings, root) = (&self.inputs.settings, &*self.inputs.found.root);
        let listed = |spec| settings.through_catalog(name, spec).unwrap_or(spec);
        let (spec, folder) = match settings.overrides.of_yarn(parent, name, listed(spec)) {
            Some(replacement) => (listed(replacement), Some(root)),
            None => (listed(spec), folder),
        };
        let paths = patch_paths(spec);
        if paths.is_empty() {
            return;
        }
        let id = match self.graph.find(name, spec).map(|at| &self.graph.packages[at].source) {
            Some(Installed::Release { name, version }) => PackageId::new(name, version),
            Some(Installed::Other(_)) => return,
            None => {
                let problem = unknown(format!("yarn.lock has no entry for the patched {name}"));
                let hint = "run `yarn install` in the app, and commit yarn.lock";
                return self.copies.fail(Some(name), problem.hint(hint));
            }
        };
        let read = paths.iter().map(|path| {
            let path = locate(path, root, folder).ok_or_else(|| {
                unknown(format!("a dependency of the app brings its own patch of {id}"))
                    .hint(format!("copy that patch into the app, and give {name} a resolution"))
            })?;
            read_patch(root, &path, PatchDialect::Yarn)
        });
        let read = read.collect();
        self.copies.add(id, users, read);
    }
}

/// The files in `patch:SOURCE#A&B::PARAMETERS`, after those of a source that is patched itself.
/// Yarn's built-in patches only adapt a package to Plug'n'Play, and are left out.
fn patch_paths(spec: &str) -> Vec<String> {
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let (mut spec, mut paths) = (spec.to_owned(), Vec::new());
    for _ in 0..MAX_PATCH_DEPTH {
        let patched = spec.split("::").next().and_then(|spec| spec.strip_prefix("patch:"));
        let Some((source, files)) = patched.and_then(|it| it.split_once('#')) else { break };
        let files = decoded(files);
        paths.splice(..0, files.split('&').map(|file| without_flags(file).to_owned()));
        spec = split_name(&decoded(source)).1.unwrap_or_default().to_owned();
    }
    paths.retain(|path| !path.starts_with("builtin<"));
    paths
}

/// Yarn 4 marks an optional patch with `optional!`, and earlier versions with `~`.
fn without_flags(path: &str) -> &str {
    let path = path.rsplit('!').next().unwrap_or(path);
    path.strip_prefix('~').filter(|rest| !rest.starts_with('/')).unwrap_or(path)
}

fn locate(path: &str, root: &Path, folder: Option<&Path>) -> Option<PathBuf> {
    path.strip_prefix("~/").map(|path| root.join(path)).or_else(|| Some(folder?.join(path)))
}
