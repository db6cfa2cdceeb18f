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
use crate::pipeline::Pipeline;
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
