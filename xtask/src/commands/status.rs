//! `status`: how far each pin could move.

use serde_json::{Value, json};

use super::open;
use crate::model::lock::{Lock, StoredLock};
use crate::model::problem::Problems;
use crate::output::gate::{GateFormat, GateResult};
use crate::output::report::CommandReport;
use crate::output::tables;
use crate::pipeline::MinimumAge;
use crate::project::Access;
use crate::review::status::{self, StatusRow};
use crate::rules::guardrail::Guardrail;

/// The flags of `status`.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cargo vendored status\n  cargo vendored status --format json")]
pub struct Args {
    /// The form of the result
    #[arg(long, value_enum, default_value_t)]
    format: GateFormat,
}

/// Asks the registry for each library's versions. Violations are warnings here.
pub fn run(args: Args) -> CommandReport {
    status().unwrap_or_else(GateResult::from).report("status", args.format)
}

fn status() -> Result<GateResult, Problems> {
    let project = open::project(Access::Peek)?;
    let apps = project.apps()?;
    let client = project.client(&apps, false)?;
    let stored = project.lock()?.map_or_else(|| StoredLock::of(Lock::empty()), Ok)?;
    let guardrail = Guardrail::check(&project.manifest, &apps, Some(&stored.lock));
    open::start_threads()?;
    let age = MinimumAge::new(&project.manifest, &stored, &apps, &client);
    let rows = status::rows(&guardrail, &client, &age);
    let (table, json) = (Some(tables::status(&rows)), to_json(&rows));
    let unanswered = Problems::collect(rows.into_iter().map(|row| row.reach)).err();
    let problems = unanswered.map(|Problems(all)| all).unwrap_or_default();
    Ok(GateResult { table, json, problems, warnings: guardrail.problems, ..GateResult::default() })
}

/// The rows of `guardrail`'s JSON, each with what the registry has.
fn to_json(rows: &[StatusRow]) -> Value {
    let (mut libraries, mut dependencies) = (Vec::new(), Vec::new());
    for StatusRow { pin, dependency, reach } in rows {
        let mut row = dependency.map_or_else(|| json!(pin), |dependency| json!(dependency));
        let reach = reach.as_ref().ok();
        row["answered"] = json!(reach.is_some());
        row["newest_allowed"] = json!(reach.map(|reach| &reach.allowed));
        row["newest"] = json!(reach.map(|reach| &reach.newest));
        if dependency.is_some() { &mut dependencies } else { &mut libraries }.push(row);
    }
    json!({"libraries": libraries, "dependencies": dependencies})
}
