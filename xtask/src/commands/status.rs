//! `status`: how far each pin could move.

use super::open;
use crate::model::lock::{Lock, StoredLock};
use crate::model::problem::Problems;
use crate::output::report::CommandReport;
use crate::output::tables;
use crate::pipeline::MinimumAge;
use crate::project::Access;
use crate::review::status;
use crate::rules::guardrail::Guardrail;

/// The flags of `status`.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cargo vendored status")]
pub struct Args {}

/// Asks the registry for each library's versions. Violations are warnings here.
pub fn run(Args {}: Args) -> Result<CommandReport, Problems> {
    let project = open::project(Access::Peek)?;
    let apps = project.apps()?;
    let client = project.client(&apps, false)?;
    let stored = project.lock()?.map_or_else(|| StoredLock::of(Lock::empty()), Ok)?;
    let guardrail = Guardrail::check(&project.manifest, &apps, Some(&stored.lock));
    open::start_threads()?;
    let age = MinimumAge::new(&project.manifest, &stored, &apps, &client);
    let rows = status::rows(&guardrail, &client, &age);
    let report = CommandReport::default().result(tables::status(&rows));
    let unanswered = Problems::collect(rows.into_iter().map(|row| row.reach)).err();
    Ok(report.warnings(guardrail.problems).errors(unanswered.into_iter().flat_map(|it| it.0)))
}
