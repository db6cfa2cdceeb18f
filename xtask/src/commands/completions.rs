//! `completions`: a script for the shell.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::Cargo;
use crate::output;
use crate::problem::Failure;

const EXAMPLES: &str = "\
Examples:
  cargo vendored completions bash > ~/.cargo-vendored.bash  # source it in ~/.bashrc
  cargo vendored completions zsh > ~/.zfunc/_cargo-vendored
  cargo vendored completions fish > ~/.config/fish/conf.d/cargo-vendored.fish";

/// The flags of `completions`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell
    shell: Shell,
}

/// No script may replace cargo's own. Fish merges completions; cargo's zsh script calls a function
/// named `_cargo-vendored` with the words from `vendored` on; in bash, ours wraps cargo's.
pub fn run(Args { shell }: Args) -> Result<(), Failure> {
    let cargo = Cargo::command();
    let (mut command, program) = match (shell, cargo.find_subcommand("vendored")) {
        (Shell::Zsh, Some(vendored)) => (vendored.clone().name("cargo-vendored"), "cargo-vendored"),
        (Shell::Fish, _) => (cargo, "cargo"),
        // clap's bash script completes nothing for a name with a hyphen.
        (Shell::Bash, _) => (cargo, "cargo_vendored"),
        _ => (cargo, "cargo-vendored"),
    };
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, program, &mut script);
    if shell == Shell::Bash {
        script.extend(include_bytes!("completions.bash"));
    }
    output::result(String::from_utf8_lossy(&script).trim_end());
    Ok(())
}
