//! `init`: start a project.

use std::path::PathBuf;

use crate::model::paths::{LOCK, MANIFEST};
use crate::model::problem::Problems;
use crate::output::escape::printable;
use crate::output::report::CommandReport;
use crate::output::terminal;
use crate::project::{self, NewProject, Workflow};

const EXAMPLES: &str = "\
Examples:
  cargo vendored init
  cargo vendored init --app apps/web --ci";

/// The flags of `init`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder of the app's package.json [default: this one]
    #[arg(long, value_name = "DIR")]
    app: Option<PathBuf>,
    /// Write a GitHub Actions workflow; in an existing project, only that
    #[arg(long)]
    ci: bool,
}

/// Writes `registry.toml` and an empty lock. Needs no network.
pub fn run(args: Args) -> Result<CommandReport, Problems> {
    let new = NewProject::at(project::current_dir()?, terminal::note)?;
    let workflow = args.ci.then(|| Workflow::plan(&new.root)).transpose()?;
    let only_workflow = args.ci && args.app.is_none() && new.root.join(MANIFEST).exists();
    let mut report = CommandReport::default();
    if !only_workflow {
        new.create(&args.app.unwrap_or_default())?;
        report = report
            .result(format!("Created {MANIFEST} and {LOCK}"))
            .note("add a library with `cargo vendored add NAME`");
    }
    let Some(workflow) = workflow else { return Ok(report) };
    let path = workflow.path.strip_prefix(&new.root).unwrap_or(&workflow.path);
    Ok(match workflow.write() {
        Ok(()) => report.result(printable(&format!("Created {}", path.display()))),
        Err(problem) => report.errors([problem]),
    })
}
