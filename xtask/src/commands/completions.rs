//! `completions`: a script for the shell.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::Cargo;
use crate::output;
use crate::problem::Failure;

const EXAMPLES: &str = "\
Examples:
  cargo vendored completions bash
  cargo vendored completions fish";

/// The flags of `completions`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell
    shell: Shell,
}

/// The script completes `cargo-vendored`, so that it does not replace cargo's own. Fish merges
/// completions, so there it completes `cargo vendored`.
pub fn run(args: Args) -> Result<(), Failure> {
    let program = if args.shell == Shell::Fish { "cargo" } else { "cargo-vendored" };
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cargo::command(), program, &mut script);
    output::result(String::from_utf8_lossy(&script).trim_end());
    Ok(())
}
