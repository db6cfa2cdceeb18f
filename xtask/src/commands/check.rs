//! `check`: the CI gate.

use serde_json::json;

use super::Network;
use crate::guardrail::Guardrail;
use crate::output::format::{Format, Report};
use crate::pipeline::{Build, Dependencies, Options, Pipeline, compare};
use crate::problem::Failure;
use crate::project::{Access, paths};

const EXAMPLES: &str = "\
Examples:
  cargo vendored check
  cargo vendored check --offline --format github";

/// The flags of `check`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Who reads the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    network: Network,
}

/// Rebuilds from the tarballs, reusing no built output, and reports every difference.
pub fn run(args: Args) -> Result<(), Failure> {
    check(args.network.offline).unwrap_or_else(Report::from).finish("check", args.format)
}

fn check(offline: bool) -> Result<Report, Failure> {
    let pipeline = Pipeline::open(Access::Read, offline)?;
    let manifest = &pipeline.project.manifest;
    let mut problems =
        Guardrail::check(manifest, &pipeline.app, Some(&pipeline.locked.lock)).problems;
    problems.extend(compare::lock_itself(&pipeline));

    let options = Options { dependencies: Dependencies::Frozen, ..Options::default() };
    let build = match pipeline.build(manifest, &options) {
        Ok(build) => build,
        Err(failure) => return Err(Failure { problems: [problems, failure.problems].concat() }),
    };
    let mut changes = build.changes(&pipeline)?;
    if pipeline.project.files_under(paths::DIST)?.is_empty() {
        changes.retain(|change| !change.is_dist());
    }
    problems.extend(compare::differences(&pipeline, &build, &changes));
    problems.extend_from_slice(&build.problems);
    Ok(Report {
        table: Some(build.table(|_| true)),
        json: to_json(&build),
        problems,
        warnings: Vec::new(),
    })
}

fn to_json(build: &Build) -> serde_json::Value {
    let mut report = json!(build.guardrail);
    for (index, (name, built)) in build.libraries.iter().enumerate() {
        let row = &mut report["libraries"][index];
        row["size"] = json!(built.snapshot.size);
        row["sha256"] = json!(build.lock.libraries[name].bundle_sha256);
        row["tests"] = json!(built.tests);
    }
    report
}
