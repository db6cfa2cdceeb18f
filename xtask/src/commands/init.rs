//! `init`: start a project.

use std::path::{Path, PathBuf};

use crate::app::App;
use crate::ci::Workflow;
use crate::lock::Lock;
use crate::manifest::{self, Manifest};
use crate::output;
use crate::problem::{Failure, Problem};
use crate::project::transaction::{self, Change, State};
use crate::project::{self, Access, paths};

const IGNORE_FILE: &str = "vendored/.gitignore";
const IGNORED: &str =
    "# Built from the lock by `cargo vendored regen --locked`.\n/dist/\n/.staging/\n";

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
pub fn run(args: Args) -> Result<(), Failure> {
    let root = project::current_dir()?;
    let _turn = project::take_turn(&root, Access::Write)?;
    drop(State::hold(&root)?);
    let workflow = args.ci.then(|| Workflow::plan(&root)).transpose()?;
    let only_workflow = args.ci && args.app.is_none() && root.join(manifest::FILE).exists();
    if !only_workflow {
        start(&root, &args.app.unwrap_or_default())?;
    }
    if let Some(workflow) = workflow {
        workflow.write()?;
        let path = workflow.path.strip_prefix(&root).unwrap_or(&workflow.path);
        output::result(output::printable(&format!("Created {}", path.display())));
    }
    Ok(())
}

fn start(root: &Path, app: &Path) -> Result<(), Problem> {
    if let Some(file) = [manifest::FILE, paths::LOCK].iter().find(|file| root.join(file).exists()) {
        return Err(Problem::refused("exists", format!("{file} already exists")).hint(
            "this is a project already; try `cargo vendored add NAME` or `cargo vendored init --ci`",
        ));
    }
    // An absolute path would not hold in anyone else's checkout.
    let app = app.strip_prefix(root).unwrap_or(app).to_string_lossy();
    let app = if app.is_empty() { "." } else { &app };
    App::load(root.join(app))
        .map_err(|error| Problem::from(error).hint("name the app's folder with `--app DIR`"))?;

    let mut changes = vec![Change::write(paths::LOCK, Lock::empty().to_toml().into_bytes())];
    if !root.join(IGNORE_FILE).exists() {
        changes.push(Change::write(IGNORE_FILE, IGNORED.as_bytes()));
    }
    changes.push(Change::write(manifest::FILE, Manifest::starter(app)?.text.into_bytes()));
    transaction::commit(root, &changes)?;
    output::result(format!("Created {} and {}", manifest::FILE, paths::LOCK));
    output::note("add a library with `cargo vendored add NAME`");
    Ok(())
}
