//! `guardrail`: no pin ahead of the app.

use serde_json::json;

use crate::guardrail::{Guardrail, Pin, Status};
use crate::output::format::{Format, Report};
use crate::output::table::Table;
use crate::problem::{Failure, Problem};
use crate::project::{Access, Project};

const EXAMPLES: &str = "\
Examples:
  cargo vendored guardrail
  cargo vendored guardrail --format json";

/// The flags of `guardrail`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Who reads the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// Reads `registry.toml`, the app's files, and the lock when there is one.
pub fn run(args: Args) -> Result<(), Failure> {
    let report = match check() {
        Ok(found) => Report {
            table: Some(table(&found)),
            json: json!(found),
            problems: found.problems,
            warnings: Vec::new(),
        },
        Err(problem) => {
            Report { json: json!(Guardrail::default()), ..Failure::from(problem).into() }
        }
    };
    report.finish("guardrail", args.format)
}

fn check() -> Result<Guardrail, Problem> {
    let project = Project::open(Access::Peek)?;
    let locked = project.lock_file();
    let file = locked.as_ref().ok().and_then(Option::as_ref);
    let mut guardrail =
        Guardrail::check(&project.manifest, &project.app()?, file.map(|file| &file.lock));
    guardrail.problems.extend(file.and_then(|file| file.conflict()));
    guardrail.problems.extend(locked.err());
    Ok(guardrail)
}

fn table(guardrail: &Guardrail) -> Table {
    let mut table = Table::new(&["library", "pinned", "app", "status"]);
    let mut row = |label: String, pin: &Pin| {
        let app = pin.app.as_ref().map_or("-".into(), ToString::to_string);
        table.row([label, pin.pinned.to_string(), app, pin.status.to_string()]);
    };
    for library in &guardrail.libraries {
        row(library.name.clone(), library);
        let own = guardrail.dependencies.iter().filter(|each| each.library == library.name);
        for dependency in own.filter(|each| each.pin.status != Status::Unbounded) {
            row(format!("{} > {}", library.name, dependency.pin.name), &dependency.pin);
        }
    }
    table
}
