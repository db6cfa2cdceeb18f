//! `regen`: the main job.

use super::Network;
use crate::guardrail::Guardrail;
use crate::lock::{Lock, LockFile};
use crate::output;
use crate::pipeline::{Dependencies, Options, Pipeline, compare};
use crate::problem::Failure;
use crate::project::{Access, Project};

const EXAMPLES: &str = "\
Examples:
  cargo vendored regen
  cargo vendored regen --locked --offline";

/// The flags of `regen`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Fail rather than change a tracked file
    #[arg(long, conflicts_with_all = ["relock", "update_engine", "accept"])]
    locked: bool,
    /// If the lock is missing, trust the registry anew
    #[arg(long)]
    relock: bool,
    /// Move the lock to this tool's JavaScript engine
    #[arg(long)]
    update_engine: bool,
    /// Accept globals or built-in modules that a library has begun to use
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    accept: Vec<String>,
    #[command(flatten)]
    network: Network,
}

/// Builds everything from the tarballs, and writes what differs.
pub fn run(args: Args) -> Result<(), Failure> {
    let project = Project::open(Access::Write)?;
    let locked = if args.relock {
        project.lock_file()?.map_or_else(|| LockFile::of(Lock::empty()), Ok)?
    } else {
        project.require_lock()?
    };
    let pipeline = Pipeline::new(project, locked, args.network.offline)?;
    let manifest = &pipeline.project.manifest;

    let mut problems = Guardrail::check(manifest, &pipeline.app, None).problems;
    if args.locked {
        problems.extend(compare::lock_itself(&pipeline));
    } else if !args.update_engine {
        problems.extend(pipeline.require_same_engine().err());
    }
    Failure::unless_empty(problems)?;

    let dependencies = if args.locked { Dependencies::Frozen } else { Dependencies::Keep };
    let build = pipeline
        .build(manifest, &Options { dependencies, accept: args.accept, ..Options::default() })?;
    let mut problems = [&build.guardrail.problems[..], &build.problems].concat();
    let mut changes = build.changes(&pipeline)?;
    if args.locked {
        let tracked: Vec<_> = changes.extract_if(.., |change| !change.is_dist()).collect();
        problems.extend(compare::differences(&pipeline, &build, &tracked));
    }
    if problems.is_empty() {
        pipeline.project.commit(&build.manifest, changes)?;
    }
    output::result(build.table(|_| true));
    Failure::unless_empty(problems)
}
