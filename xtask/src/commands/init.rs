//! `init`: start a project.

use std::path::PathBuf;

use crate::model::paths::{LOCK, MANIFEST};
use crate::model::problem::Problems;
use crate::output::escape::printable;
use crate::output::report::CommandReport;
use crate::output::terminal;
use crate::project::{self, NewProject, ToolSource, Workflow};

const EXAMPLES: &str = "\
Examples:
  cargo vendored init
  cargo vendored init --app apps/web --ci";

/// The flags of `init`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder of the app's package.json; repeat it for several apps [default: this one]
    #[arg(long = "app", value_name = "DIR")]
    apps: Vec<PathBuf>,
    /// Write a GitHub Actions workflow; in an existing project, only that
    #[arg(long)]
    ci: bool,
    /// The git repository that the workflow installs this tool from [default: this binary's]
    #[arg(long, value_name = "URL", requires_all = ["ci", "rev"])]
    source: Option<String>,
    /// The full hash of the commit to install from there
    #[arg(long, value_name = "COMMIT", requires = "source")]
    rev: Option<String>,
}

/// Writes `registry.toml` and an empty lock. Needs no network.
pub fn run(args: Args) -> Result<CommandReport, Problems> {
    let new = NewProject::at(project::current_dir()?, terminal::note)?;
    let source = match (&args.source, &args.rev) {
        (Some(url), Some(commit)) => Some(ToolSource::new(url, commit)?),
        _ => args.ci.then(ToolSource::of_this_binary).transpose()?,
    };
    let workflow = source.as_ref().map(|source| Workflow::plan(&new.root, source)).transpose()?;
    let only_workflow = args.ci && args.apps.is_empty() && new.root.join(MANIFEST).exists();
    let mut report = CommandReport::default();
    if !only_workflow {
        new.create(&if args.apps.is_empty() { vec![PathBuf::new()] } else { args.apps })?;
        report = report
            .result(format!("Created {MANIFEST} and {LOCK}"))
            .note("add a library with `cargo vendored add NAME`");
    }
    let Some(workflow) = workflow else { return Ok(report) };
    if source.as_ref().is_some_and(ToolSource::is_local) {
        report = report.note(
            "VENDORED_SOURCE in the workflow is a folder of this machine; set it to a URL \
            that CI can reach",
        );
    }
    let path = workflow.path.strip_prefix(&new.root).unwrap_or(&workflow.path);
    Ok(match workflow.write() {
        Ok(()) => report.result(printable(&format!("Created {}", path.display()))).note(
            "for a weekly pull request that follows the app, set the repository's variable \
            VENDORED_UPGRADES to true; the workflow says more",
        ),
        Err(problem) => report.errors([problem]),
    })
}
