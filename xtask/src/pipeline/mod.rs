//! The one pipeline: resolve, fetch, bundle, compile, describe, test.
//!
//! [`Pipeline::build`] writes nothing in the project. It yields a [`Build`], which `check` compares
//! with the files on disk and the other commands commit, so the two cannot drift apart.

mod assemble;
mod bundler;
pub mod compare;
mod describe;
mod esbuild;
mod folder;
mod library;
pub mod node;
mod notices;
mod outcome;
mod resolve;
mod reuse;
mod scope;
mod scratch;
mod store;
pub mod suite;
mod tree;
mod workspace;

use std::collections::{BTreeMap, BTreeSet};

use sandbox_runtime::Registry;

pub use bundler::host_platform;
pub use describe::missing_modules;
pub use library::Sources;
pub use outcome::{Build, Built};

use crate::app::App;
use crate::guardrail::Guardrail;
use crate::lock::{Lock, LockFile};
use crate::manifest::Manifest;
use crate::output::progress::Progress;
use crate::problem::{Failure, Problem};
use crate::project::{Access, Project, paths};
use crate::{npm, parallel, policy};
use store::Store;

/// A project with everything that a build of it reads.
pub struct Pipeline {
    /// The files on disk.
    pub project: Project,
    /// The lock on disk.
    pub locked: LockFile,
    /// The app that bounds the pins.
    pub app: App,
    /// The registry and its cache.
    pub client: npm::Client,
}

/// How to build. The default rebuilds and tests everything, and keeps locked versions.
#[derive(Clone, Default)]
pub struct Options {
    /// The libraries that the command is about. They are always rebuilt.
    pub targets: BTreeSet<String>,
    /// How free the targets' dependencies are; `Frozen` holds for every library.
    pub dependencies: Dependencies,
    /// Take other libraries from `dist/` where it is verified and their inputs are unchanged.
    pub reuse: bool,
    /// Which suites run.
    pub suites: Suites,
    /// Names to add to `uses` of each library that refers to them.
    pub accept: Vec<String>,
    /// A library being added: all that it uses is accepted, and it gets a suite if it has none.
    pub adopt: Option<String>,
    /// Leave as the lock has it any other library whose pin breaks the guardrail.
    pub hold_violations: bool,
}

impl Options {
    /// For a command that changes `targets`, and spends as little as it can on other libraries.
    pub fn changing(targets: impl IntoIterator<Item = String>) -> Self {
        Self {
            targets: targets.into_iter().collect(),
            reuse: true,
            suites: Suites::Affected,
            hold_violations: true,
            ..Self::default()
        }
    }
}

/// How far locked dependency versions may move.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Dependencies {
    /// Not at all: anything that the lock lacks is a problem.
    Frozen,
    /// Only those that the lock lacks are resolved.
    #[default]
    Keep,
    /// Also those that are ahead of the app.
    Mend,
    /// All are resolved afresh.
    Fresh,
}

/// Which regression suites a build runs.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Suites {
    /// Every library's.
    #[default]
    All,
    /// Those of the targets, of libraries that changed, and of libraries that share any of these;
    /// and any suite that requires one of them.
    Affected,
    /// The targets' alone.
    Targets,
    /// None.
    None,
}

impl Pipeline {
    /// Opens the project at or above the current folder. Its lock must exist.
    pub fn open(access: Access, offline: bool) -> Result<Self, Problem> {
        let project = Project::open(access)?;
        let locked = project.require_lock()?;
        Self::new(project, locked, offline)
    }

    /// A pipeline that holds `project` to `locked`.
    pub fn new(project: Project, locked: LockFile, offline: bool) -> Result<Self, Problem> {
        let app = project.app()?;
        Ok(Self { client: project.client(&app, offline)?, app, project, locked })
    }

    /// Fails if this tool's engine is not the lock's: teammates must not undo each other's bytecode.
    pub fn require_same_engine(&self) -> Result<(), Problem> {
        let (locked, ours) = (&self.locked.lock.registry.engine, sandbox_runtime::ENGINE);
        if locked == ours {
            return Ok(());
        }
        let message =
            format!("{} was built with the engine {locked}, and this tool has {ours}", paths::LOCK);
        Err(Problem::refused("engine", message).hint(
            "install the cargo-vendored that your team uses; or, to move the project to this \
             engine, run `cargo vendored regen --update-engine` and update the runtime to match",
        ))
    }

    /// Builds `manifest`, which may be a proposal that is not on disk. It fails only where no
    /// bytecode can be made; broken policy, guardrail and suites are problems in the [`Build`].
    pub fn build(&self, manifest: &Manifest, options: &Options) -> Result<Build, Failure> {
        let buildable = self.buildable(manifest, options);
        let job = Job::new(self, &buildable, options);
        let assembled = assemble::libraries(&job)?;
        let (mut locked, mut origins, mut bytecodes) = (BTreeMap::new(), Vec::new(), Vec::new());
        for (name, compiled) in assembled.libraries {
            locked.insert(name, compiled.locked);
            origins.push(compiled.origin);
            bytecodes.push(compiled.for_runtime);
        }
        let (described, (lock, registry)) = parallel::join(
            || describe::libraries(&job, &locked, &bytecodes, origins),
            || {
                let registry = Registry::encode(&bytecodes);
                (Lock::new(&registry, assembled.bundler, locked.clone()), registry)
            },
        );

        let (mut manifest, mut problems) = (manifest.clone(), assembled.problems);
        let mut libraries = BTreeMap::new();
        for (name, (built, failures)) in locked.into_keys().zip(described?) {
            let mut beyond = built.snapshot.authority.beyond(&manifest.libraries[&name].uses);
            let adopted = options.adopt.as_ref() == Some(&name);
            beyond.retain(|used| adopted || options.accept.contains(used));
            manifest = manifest.with_uses(&name, &beyond)?;
            let (library, locked) = (&manifest.libraries[&name], &lock.libraries[&name]);
            problems.extend(policy::check(&manifest, library, locked, &built.snapshot));
            problems.extend(failures);
            libraries.insert(name, built);
        }
        let guardrail = Guardrail::check(&manifest, &self.app, Some(&lock));
        Ok(Build { manifest, lock, registry, libraries, guardrail, problems })
    }

    /// Another library's violation blocks nothing, so a pin edited by hand must not ride along.
    fn buildable(&self, manifest: &Manifest, options: &Options) -> Manifest {
        let mut buildable = manifest.clone();
        if !options.hold_violations {
            return buildable;
        }
        let violations = Guardrail::check(manifest, &self.app, None).problems;
        let violators: BTreeSet<_> = violations.into_iter().filter_map(|it| it.library).collect();
        buildable.libraries.retain(|name, library| {
            if !violators.contains(name) || options.targets.contains(name) {
                return true;
            }
            let locked = self.locked.lock.libraries.get(name);
            locked.inspect(|locked| library.version = locked.version.clone()).is_some()
        });
        buildable
    }
}

/// What the steps of one build share.
struct Job<'a> {
    pipeline: &'a Pipeline,
    manifest: &'a Manifest,
    options: &'a Options,
    store: Store,
    progress: Progress,
}

impl<'a> Job<'a> {
    fn new(pipeline: &'a Pipeline, manifest: &'a Manifest, options: &'a Options) -> Self {
        Self { pipeline, manifest, options, store: Store::default(), progress: Progress::start() }
    }
}
