//! One module for each command: its flags, its examples, and a thin `run`.

pub mod add;
pub mod audit;
pub mod check;
pub mod completions;
pub mod diff;
pub mod guardrail;
pub mod init;
pub mod regen;
pub mod remove;
pub mod sbom;
pub mod status;
pub mod test;
pub mod upgrade;

use std::collections::BTreeSet;

use crate::output;
use crate::pipeline::{Build, Pipeline};
use crate::problem::Problem;
use crate::project::Access;

/// `--offline`.
#[derive(clap::Args)]
pub struct Network {
    /// Use only the cache
    #[arg(long)]
    pub offline: bool,
}

/// Opens the project for a command that edits `registry.toml`.
fn open_for_edit(access: Access, network: &Network) -> Result<Pipeline, Problem> {
    let pipeline = Pipeline::open(access, network.offline)?;
    pipeline.require_same_engine()?;
    pipeline.locked.conflict().map_or(Ok(pipeline), Err)
}

/// What stops a change to `targets`.
fn obstacles(pipeline: &Pipeline, build: &Build, targets: &BTreeSet<String>) -> Vec<Problem> {
    [violations(pipeline, build, targets), build.problems.clone()].concat()
}

/// The guardrail's problems with `targets`, and with any library that the build gives other tarballs.
fn violations(pipeline: &Pipeline, build: &Build, targets: &BTreeSet<String>) -> Vec<Problem> {
    let before = &pipeline.locked.lock.libraries;
    let moved = build.lock.libraries.iter().filter(|(name, now)| {
        before.get(*name).is_none_or(|before| before.packages_sha256 != now.packages_sha256)
    });
    let concerned = moved.map(|(name, _)| name).chain(targets).cloned().collect();
    blocking(&build.guardrail.problems, &concerned)
}

/// The problems that concern `libraries`. The others become warnings: mending one library must not
/// wait on another.
fn blocking<'a>(
    problems: impl IntoIterator<Item = &'a Problem>,
    libraries: &BTreeSet<String>,
) -> Vec<Problem> {
    let concerns =
        |problem: &Problem| problem.library.as_ref().is_none_or(|name| libraries.contains(name));
    let (ours, others): (Vec<_>, Vec<_>) = problems.into_iter().cloned().partition(concerns);
    others.iter().for_each(output::warning);
    ours
}
