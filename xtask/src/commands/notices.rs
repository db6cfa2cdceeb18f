//! `notices`: the licences to ship with the app.

use super::open::{self, OfflineFlag};
use crate::model::paths::LOCK;
use crate::model::problem::Problems;
use crate::output::escape::printable_lines;
use crate::output::report::CommandReport;
use crate::pipeline::{AllowedUpdates, BuildPlan, SuiteScope};
use crate::project::Access;
use crate::review::notices;
use crate::rules;

const EXAMPLES: &str = "\
Examples:
  cargo vendored notices > THIRD-PARTY-NOTICES.txt
  cargo vendored notices --offline";

/// The flags of `notices`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    network: OfflineFlag,
}

/// Prints all or nothing. Only bundling shows which packages reach the app, so this builds from the
/// tarballs, and refuses a result that is not the lock's.
pub fn run(args: Args) -> Result<CommandReport, Problems> {
    let pipeline = open::pipeline(Access::Read, &args.network)?;
    Problems::unless_empty(rules::lock::check(&pipeline.stored))?;
    let (dependencies, suites) = (AllowedUpdates::Frozen, SuiteScope::None);
    let plan = BuildPlan { dependencies, suites, ..BuildPlan::default() };
    let build = pipeline.build(&pipeline.project.manifest, &plan)?;
    let mut changes = pipeline.changes(&build)?;
    changes.retain(|change| change.path == LOCK);
    Problems::unless_empty(pipeline.differences(&build, &changes))?;
    Ok(CommandReport::default().result(printable_lines(&notices::text(&build))))
}
