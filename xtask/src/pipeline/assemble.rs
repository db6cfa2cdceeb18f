//! Builds libraries side by side. A peer's bundle must hold whatever its dependents import from
//! it, so dependents go first.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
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
    let mut assembly = Assembly {
        job,
        done: reuse::unchanged(job),
        trees: BTreeMap::new(),
        bundler: OnceLock::new(),
    };
    let outcome = assembly.run();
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
            let built = parallel::map(ready, |library| {
                let (tree, shared) = (&self.trees[&library.name], self.shared_modules(library));
                let compiled = Compiled::build(self.job, &esbuild, library, tree, shared);
                Ok((library.name.clone(), compiled.map_err(|problem| problem.about(library))?))
            });
            self.done.extend(Failure::collect(built)?);
        }
        Err(Problem::refused(
            "peer",
            "libraries that are each other's peers do not settle on their imports",
        )
        .into())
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
