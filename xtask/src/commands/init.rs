//! `init`: start a project.

use std::path::Path;

use crate::app::App;
use crate::lock::Lock;
use crate::manifest::{self, Manifest};
use crate::output;
use crate::problem::{Failure, Problem};
use crate::project::transaction::{self, Change, State};
use crate::project::{self, Access, paths};

const IGNORE_FILE: &str = "vendored/.gitignore";
const IGNORED: &str =
    "# Built from the lock by `cargo vendored regen --locked`.\n/dist/\n/.staging/\n";

/// The flags of `init`.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cargo vendored init\n  cargo vendored init --app apps/web")]
pub struct Args {
    /// The folder of the app's package.json
    #[arg(long, value_name = "DIR", default_value = ".")]
    app: String,
}

/// Writes `registry.toml` and an empty lock. Needs no network.
pub fn run(args: Args) -> Result<(), Failure> {
    let root = project::current_dir()?;
    let _turn = project::take_turn(&root, Access::Write)?;
    drop(State::hold(&root)?);
    if let Some(file) = [manifest::FILE, paths::LOCK].iter().find(|file| root.join(file).exists()) {
        let problem = Problem::refused("exists", format!("{file} already exists"));
        return Err(problem
            .hint("this is a project already; try `cargo vendored add NAME`")
            .into());
    }
    // An absolute path would not hold in anyone else's checkout.
    let app = Path::new(&args.app)
        .strip_prefix(&root)
        .map_or(args.app.as_str().into(), Path::to_string_lossy);
    let app = if app.is_empty() { "." } else { &app };
    App::load(root.join(app))
        .map_err(|error| Problem::from(error).hint("name the app's folder with `--app DIR`"))?;

    let mut changes = vec![Change::write(paths::LOCK, Lock::empty().to_toml().into_bytes())];
    if !root.join(IGNORE_FILE).exists() {
        changes.push(Change::write(IGNORE_FILE, IGNORED.as_bytes()));
    }
    changes.push(Change::write(manifest::FILE, Manifest::starter(app)?.text.into_bytes()));
    transaction::commit(&root, &changes)?;
    output::result(format!("Created {} and {}", manifest::FILE, paths::LOCK));
    output::note("add a library with `cargo vendored add NAME`");
    Ok(())
}
