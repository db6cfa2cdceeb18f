//! The ways in which a command opens the project.

use crate::model::code::ProblemCode;
use crate::model::lock::StoredLock;
use crate::model::problem::{Problem, Problems, RAISE_LIMITS};
use crate::output::{progress, terminal};
use crate::pipeline::Pipeline;
use crate::project::{Access, Project};
use crate::rules;

/// Tasks wait on the network or on child processes, so this is not the number of cores.
const THREADS: usize = 16;
/// As much as a main thread has. The engine's compiler recurses once for each level of nesting.
const STACK_BYTES: usize = 8 << 20;

/// `--offline`.
#[derive(clap::Args, Clone)]
pub struct OfflineFlag {
    /// Use only the cache
    #[arg(long)]
    pub offline: bool,
}

/// The project at or above the current folder.
pub fn project(access: Access) -> Result<Project, Problem> {
    Project::open(access, terminal::note)
}

/// The project's pipeline. Its lock must exist.
pub fn pipeline(access: Access, network: &OfflineFlag) -> Result<Pipeline, Problem> {
    let project = project(access)?;
    let stored = project.require_lock()?;
    pipeline_with_lock(project, stored, network)
}

pub fn pipeline_with_lock(
    project: Project,
    stored: StoredLock,
    network: &OfflineFlag,
) -> Result<Pipeline, Problem> {
    start_threads()?;
    Pipeline::new(project, stored, network.offline, progress::start)
}

/// As [`pipeline`], for a command that edits `registry.toml`. The lock must have this tool's
/// engine, and no merge conflict.
pub fn pipeline_for_edit(access: Access, network: &OfflineFlag) -> Result<Pipeline, Problem> {
    let pipeline = pipeline(access, network)?;
    rules::lock::require_same_engine(&pipeline.stored.lock)?;
    pipeline.stored.conflict().map_or(Ok(pipeline), Err)
}

/// The lock, which must be of the pins in `registry.toml`.
pub fn current_lock(project: &Project) -> Result<StoredLock, Problems> {
    let stored = project.require_lock()?;
    rules::lock::require_current(&stored, &project.manifest)?;
    Ok(stored)
}

/// Call once, before any parallel work. A command that does none is spared starting the threads.
pub fn start_threads() -> Result<(), Problem> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(THREADS).stack_size(STACK_BYTES);
    pool.build_global().map_err(|error| {
        Problem::unable(ProblemCode::Io, format!("could not start a thread: {error}"))
            .hint(RAISE_LIMITS)
    })
}
