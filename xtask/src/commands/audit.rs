//! `audit`: known vulnerabilities in the locked packages.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::json;

use super::open;
use crate::model::problem::Problems;
use crate::output::gate::{GateFormat, GateResult};
use crate::output::report::CommandReport;
use crate::output::tables;
use crate::project::Access;
use crate::review::audit::Audit;

const EXAMPLES: &str = "\
Examples:
  cargo vendored audit
  cargo vendored audit --format github";

/// The flags of `audit`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The form of the result
    #[arg(long, value_enum, default_value_t)]
    format: GateFormat,
}

/// Exits 1 on an advisory without a waiver, and 2 if a registry gave no answer.
pub fn run(args: Args) -> CommandReport {
    audit().unwrap_or_else(GateResult::from).report("audit", args.format)
}

fn audit() -> Result<GateResult, Problems> {
    let project = open::project(Access::Peek)?;
    let lock = open::current_lock(&project)?;
    let today = Timestamp::now().to_zoned_datetime(TimeZone::UTC).date();
    let apps = project.apps()?;
    open::start_threads()?;
    let audit = Audit::run(&project.manifest, &lock, &apps, &project.client(&apps, false)?, today)?;
    let all_clear = format!("No known advisories (packages checked: {})", audit.packages);
    Ok(GateResult {
        all_clear: (audit.findings.is_empty() && audit.problems.is_empty()).then_some(all_clear),
        incomplete: !audit.complete,
        table: tables::audit(&audit),
        json: json!(audit),
        problems: audit.problems,
        warnings: audit.warnings,
    })
}
