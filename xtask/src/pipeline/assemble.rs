//! Builds libraries side by side. A peer's bundle must hold whatever its dependents import from
//! it, so dependents go first.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::library::Compiled;
use super::tree::Tree;
use super::{Job, bundler, reuse};
use crate::lock::Bundler;
use crate::manifest::{Library, names};
use crate::problem::{Failure, Problem};
use crate::{parallel, policy};

/// The bytecode of every library.
pub struct Assembled {
    pub libraries: BTreeMap<String, Compiled>,
    pub bundler: Option<Bundler>,
    /// Peer ranges that the pins break.
    pub problems: Vec<Problem>,
}

pub fn libraries(job: &Job) -> Result<Assembled, Failure> {
    let mut assembly =
        Assembly { job, done: BTreeMap::new(), trees: BTreeMap::new(), bundler: OnceLock::new() };
    let (reused, started) = parallel::join(|| reuse::unchanged(job), || assembly.start_targets());
    assembly.done.extend(reused);
    let outcome = started.and_then(|()| assembly.run());
    let problems = assembly.broken_peer_ranges();
    // A broken range is often why a bundle failed, so it is told first.
    if let Err(failure) = outcome {
        return Err(Failure { problems: [problems, failure.problems].concat() });
    }
    let prepared = assembly.bundler.into_inner().transpose()?.map(|(bundler, _)| bundler);
    // Without a build, what the lock says of the bundler stands.
    let bundler = prepared.or_else(|| job.pipeline.locked.lock.bundler.clone());
    Ok(Assembled { libraries: assembly.done, bundler, problems })
}

struct Assembly<'a> {
    job: &'a Job<'a>,
    done: BTreeMap<String, Compiled>,
    trees: BTreeMap<String, Tree>,
    bundler: OnceLock<Result<(Bundler, PathBuf), Problem>>,
}

impl Assembly<'_> {
    /// Builds the targets that had no dependent, while the other libraries are read and verified.
    /// `run` builds again any that fails here, or turns out to have one.
    fn start_targets(&mut self) -> Result<(), Failure> {
        let job = self.job;
        let was_shared = |name: &String| {
            job.pipeline.locked.lock.libraries.values().any(|other| other.peers.contains(name))
        };
        let targets = job.options.targets.iter().filter(|name| !was_shared(name));
        let targets = Vec::from_iter(targets.filter_map(|name| job.manifest.libraries.get(name)));
        if !targets.is_empty() {
            let esbuild = self.fetch(&targets)?;
            self.done.extend(self.build(&esbuild, targets).into_iter().flatten());
        }
        Ok(())
    }

    fn run(&mut self) -> Result<(), Failure> {
        let libraries = &self.job.manifest.libraries;
        // A chain of peers takes a round for each; a cycle goes round again until nothing changes.
        for _ in 0..=4 * libraries.len() {
            let pending: Vec<&Library> =
                libraries.values().filter(|each| !self.is_done(each)).collect();
            let Some(first) = pending.first() else { return Ok(()) };
            let esbuild = self.fetch(&pending)?;
            let awaited = |peer: &Library| {
                pending.iter().any(|other| self.trees[&other.name].peers.contains(&peer.name))
            };
            let mut ready: Vec<&Library> =
                pending.iter().copied().filter(|each| !awaited(each)).collect();
            if ready.is_empty() {
                ready.push(first);
            }
            self.done.extend(Failure::collect(self.build(&esbuild, ready))?);
        }
        Err(Problem::refused(
            "peer",
            "libraries that are each other's peers do not settle on their imports",
        )
        .into())
    }

    fn build(
        &self,
        esbuild: &Path,
        libraries: Vec<&Library>,
    ) -> Vec<Result<(String, Compiled), Problem>> {
        parallel::map(libraries, |library| {
            let (tree, shared) = (&self.trees[&library.name], self.shared_modules(library));
            let compiled = Compiled::build(self.job, esbuild, library, tree, shared);
            Ok((library.name.clone(), compiled.map_err(|problem| problem.about(library))?))
        })
    }

    /// Resolves the libraries' trees while the bundler is fetched, and gives its path.
    fn fetch(&mut self, libraries: &[&Library]) -> Result<PathBuf, Failure> {
        let job = self.job;
        let unresolved = libraries.iter().filter(|library| !self.trees.contains_key(&library.name));
        let resolve = |library: &&Library| match Tree::resolve(job, library) {
            Ok(tree) => Ok((library.name.clone(), tree)),
            Err(problem) => Err(problem.about(library)),
        };
        let (bundler, trees) = parallel::join(
            || self.bundler.get_or_init(|| bundler::prepare(job)).clone(),
            || parallel::map(unresolved, resolve),
        );
        let failed = bundler.as_ref().err().cloned().map(Err);
        self.trees.extend(Failure::collect(trees.into_iter().chain(failed))?);
        Ok(bundler?.1)
    }

    fn is_done(&self, library: &Library) -> bool {
        self.done
            .get(&library.name)
            .is_some_and(|done| done.locked.shared_modules == self.shared_modules(library))
    }

    /// What other libraries import from this one, beyond its `modules`.
    fn shared_modules(&self, library: &Library) -> BTreeSet<String> {
        let imports = self.done.values().flat_map(|done| &done.locked.peer_imports);
        let ours = imports.filter(|specifier| names::is_within(specifier, &library.name));
        ours.filter(|specifier| !library.modules.contains(specifier)).cloned().collect()
    }

    fn broken_peer_ranges(&self) -> Vec<Problem> {
        let manifest = self.job.manifest;
        let check =
            |library: &Library| match (self.trees.get(&library.name), self.done.get(&library.name))
            {
                (Some(tree), _) => policy::peer_ranges(
                    manifest,
                    library,
                    &tree.peers,
                    &tree.to_lock(&BTreeMap::new()),
                ),
                (None, Some(Compiled { locked, .. })) => {
                    policy::peer_ranges(manifest, library, &locked.peers, &locked.packages)
                }
                (None, None) => Vec::new(),
            };
        manifest.libraries.values().flat_map(check).collect()
    }
}
