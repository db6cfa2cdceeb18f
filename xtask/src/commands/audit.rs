//! `audit`: known vulnerabilities in the locked packages.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::json;

use crate::output;
use crate::output::format::{Format, Report};
use crate::problem::Failure;
use crate::project::{Access, Project};
use crate::review::{self, audit::Audit};

const EXAMPLES: &str = "\
Examples:
  cargo vendored audit
  cargo vendored audit --format github";

/// The flags of `audit`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Who reads the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// Exits 1 on an advisory without a waiver, and 2 if the registry could not be asked.
pub fn run(args: Args) -> Result<(), Failure> {
    audit(args.format).unwrap_or_else(Report::from).finish("audit", args.format)
}

fn audit(format: Format) -> Result<Report, Failure> {
    let project = Project::open(Access::Peek)?;
    let lock = review::current_lock(&project)?;
    let today = Timestamp::now().to_zoned_datetime(TimeZone::UTC).date();
    let app = project.app()?;
    let client = project.client(&app, false)?;
    let audit = Audit::run(&project.manifest, &lock, &app, &client, today)?;
    if audit.findings.is_empty() && format != Format::Json {
        output::result(format!("No known advisories (packages checked: {})", audit.packages));
    }
    let (table, json) = (audit.table(), json!(audit));
    Ok(Report { table, json, problems: audit.problems, warnings: audit.warnings })
}
