//! `completions`: a script for the shell.

use clap_complete::Shell;

use crate::output::report::CommandReport;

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

/// The script must leave cargo's own completion working. Fish merges the two. In zsh, cargo's
/// calls a function named `_cargo-vendored` with the words from `vendored` on. In bash, ours wraps
/// cargo's.
pub fn run(Args { shell }: Args, cargo: clap::Command) -> CommandReport {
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
    CommandReport::default().result(String::from_utf8_lossy(&script).trim_end())
}
