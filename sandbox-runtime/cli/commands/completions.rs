//! `sandbox completions`

use clap_complete::Shell;

use crate::failure::FailedCommand;
use crate::output;

/// Print a shell completion script
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell to complete for
    shell: Shell,
}

const EXAMPLES: &str = "\
Examples:
  sandbox completions bash > ~/.local/share/bash-completion/completions/sandbox
  sandbox completions fish > ~/.config/fish/completions/sandbox.fish";

pub fn run(args: Args, mut program: clap::Command) -> Result<(), FailedCommand> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut program, "sandbox", &mut script);
    output::result(&String::from_utf8_lossy(&script))
}
