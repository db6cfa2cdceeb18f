//! `check`: the CI gate.

use serde_json::json;

use super::open::{self, OfflineFlag};
use crate::model::paths;
use crate::model::problem::Problems;
use crate::output::gate::{GateFormat, GateResult};
use crate::output::report::CommandReport;
use crate::output::tables;
use crate::pipeline::{AllowedUpdates, Build, BuildPlan};
use crate::project::Access;
use crate::rules;
use crate::rules::guardrail::Guardrail;

const EXAMPLES: &str = "\
Examples:
  cargo vendored check
  cargo vendored check --offline --format github";

/// The flags of `check`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The form of the result
    #[arg(long, value_enum, default_value_t)]
    format: GateFormat,
    #[command(flatten)]
    network: OfflineFlag,
}

/// Rebuilds from the tarballs, reusing no built output, and reports every difference.
pub fn run(args: Args) -> CommandReport {
    check(&args.network).unwrap_or_else(GateResult::from).report("check", args.format)
}

fn check(network: &OfflineFlag) -> Result<GateResult, Problems> {
    let pipeline = open::pipeline(Access::Read, network)?;
    let manifest = &pipeline.project.manifest;
    let mut problems =
        Guardrail::check(manifest, &pipeline.apps, Some(&pipeline.stored.lock)).problems;
    problems.extend(rules::lock::check(&pipeline.stored));
    let own = pipeline.project.own_patches()?;
    let patches = rules::patches::check(manifest, &pipeline.apps, &own, &pipeline.stored.lock);
    problems.extend(patches.blocking);

    let plan = BuildPlan { dependencies: AllowedUpdates::Frozen, ..BuildPlan::default() };
    let build =
        pipeline.build(manifest, &plan).map_err(|failure| failure.after(problems.clone()))?;
    let mut changes = pipeline.changes(&build)?;
    if pipeline.project.files.under(paths::DIST)?.is_empty() {
        changes.retain(|change| !change.is_dist());
    }
    problems.extend(pipeline.differences(&build, &changes));
    problems.extend_from_slice(&build.problems);
    problems.extend(pipeline.strangers(&build));
    let proof = pipeline.prove_provenance();
    problems.extend(proof.problems());
    let warnings = proof.warnings();
    let table = Some(tables::build(&build, |_| true));
    let warnings = [warnings, patches.warnings].concat();
    Ok(GateResult { table, json: to_json(&build), problems, warnings, ..GateResult::default() })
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
