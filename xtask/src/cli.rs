//! The command line. Each command's flags and examples sit beside its code.

use clap::{Parser, Subcommand};

use crate::commands;

const AFTER_HELP: &str = "\
Examples:
  cargo vendored init --app apps/web
  cargo vendored add uuid
  cargo vendored upgrade uuid@13.0.2
  cargo vendored check

Exit status: 0 fine; 1 a check failed or a change was refused; 2 bad usage, or could not tell.";

/// Cargo starts `cargo vendored …` as `cargo-vendored vendored …`.
#[derive(Parser)]
#[command(name = "cargo", bin_name = "cargo", version, about = None, long_about = None)]
#[command(display_name = "cargo-vendored")]
pub enum Cargo {
    /// Pin, hash, bundle and test npm libraries for a QuickJS plugin sandbox
    #[command(version, display_name = "cargo-vendored", after_help = AFTER_HELP)]
    Vendored {
        /// What to do.
        #[command(subcommand)]
        command: Command,
    },
}

/// The commands, in the order that `--help` lists them.
#[derive(Subcommand)]
pub enum Command {
    /// Start a project in the current folder
    Init(commands::init::Args),
    /// Add a library, by default at the app's version
    Add(commands::add::Args),
    /// Drop a library
    Remove(commands::remove::Args),
    /// Move pins, up or down, once the suites pass on the new bytecode
    Upgrade(commands::upgrade::Args),
    /// Fetch, verify, bundle, compile and test every library, then write the results
    Regen(commands::regen::Args),
    /// Rebuild from the tarballs and compare with what is committed; writes nothing
    Check(commands::check::Args),
    /// Fail if a pin is ahead of the app's version; offline and instant
    Guardrail(commands::guardrail::Args),
    /// Run the regression suites
    Test(commands::test::Args),
    /// Show each library's pinned, app's, newest allowed and newest version
    Status(commands::status::Args),
    /// Show what moving a pin would change, with the diff of the bundled files
    Diff(commands::diff::Args),
    /// Ask the registry for known vulnerabilities in the locked packages
    Audit(commands::audit::Args),
    /// Print a CycloneDX bill of materials
    Sbom(commands::sbom::Args),
    /// Print a shell completion script
    Completions(commands::completions::Args),
}
