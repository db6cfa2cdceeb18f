//! `guardrail`: no pin ahead of the app.

use serde_json::json;

use super::open;
use crate::model::lock::StoredLock;
use crate::model::problem::Problem;
use crate::output::gate::{GateFormat, GateResult};
use crate::output::report::CommandReport;
use crate::output::tables;
use crate::project::Access;
use crate::rules;
use crate::rules::guardrail::Guardrail;

const EXAMPLES: &str = "\
Examples:
  cargo vendored guardrail
  cargo vendored guardrail --format json";

/// The flags of `guardrail`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The form of the result
    #[arg(long, value_enum, default_value_t)]
    format: GateFormat,
}

/// Reads `registry.toml`, the app's files, and the lock when there is one.
pub fn run(args: Args) -> CommandReport {
    let (table, found, warnings) = match check() {
        Ok((found, warnings)) => (Some(tables::guardrail(&found)), found, warnings),
        Err(problem) => {
            (None, Guardrail { problems: vec![problem], ..Guardrail::default() }, Vec::new())
        }
    };
    GateResult {
        table,
        json: json!(found),
        problems: found.problems,
        warnings,
        ..GateResult::default()
    }
    .report("guardrail", args.format)
}

/// Gives the warnings too.
fn check() -> Result<(Guardrail, Vec<Problem>), Problem> {
    let project = open::project(Access::Peek)?;
    let read = project.lock();
    let stored = read.as_ref().ok().and_then(Option::as_ref);
    let apps = project.apps()?;
    let mut guardrail =
        Guardrail::check(&project.manifest, &apps, stored.map(|stored| &stored.lock));
    guardrail.problems.extend(stored.and_then(StoredLock::conflict));
    let mut warnings = rules::lock::unchecked_dependencies(stored, &project.manifest);
    if let Some(StoredLock { lock, .. }) = stored {
        let patches =
            rules::patches::check(&project.manifest, &apps, &project.own_patches()?, lock);
        guardrail.problems.extend(patches.blocking);
        warnings.extend(patches.warnings);
    }
    guardrail.problems.extend(read.err());
    Ok((guardrail, warnings))
}
