//! `test`: run the regression suites.

use super::open::{self, OfflineFlag};
use crate::model::problem::Problems;
use crate::output::report::CommandReport;
use crate::output::tables;
use crate::pipeline::{BuildPlan, SuiteScope};
use crate::project::Access;
use crate::rules::blocking::ClassifiedProblems;

const EXAMPLES: &str = "\
Examples:
  cargo vendored test
  cargo vendored test uuid --node";

/// The flags of `test`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// One library [default: all]
    name: Option<String>,
    /// Run the same files in Node against the unbundled packages, with no sandbox
    #[arg(long)]
    node: bool,
    #[command(flatten)]
    network: OfflineFlag,
}

/// Tests the pins as they stand, and writes nothing.
pub fn run(args: Args) -> Result<CommandReport, Problems> {
    let pipeline = open::pipeline(Access::Read, &args.network)?;
    let manifest = &pipeline.project.manifest;
    let names = match &args.name {
        Some(name) => [manifest.library(name)?.name.clone()].into(),
        None => manifest.libraries.keys().cloned().collect(),
    };
    let (counts, classified) = if args.node {
        let (counts, blocking) = pipeline.test_in_node(&names)?;
        (counts, ClassifiedProblems { blocking, warnings: Vec::new() })
    } else {
        let suites = if args.name.is_some() { SuiteScope::Targets } else { SuiteScope::All };
        let targets = args.name.into_iter().collect();
        let plan = BuildPlan { targets, reuse: true, suites, ..BuildPlan::default() };
        let build = pipeline.build(manifest, &plan)?;
        (build.tested(), ClassifiedProblems::default().and(&build.problems, &names))
    };
    Ok(CommandReport::default()
        .warnings(classified.warnings)
        .result(tables::tests(manifest, &counts))
        .errors(classified.blocking))
}
