//! `cargo vendored`, and `cargo xtask vendored` in this repository.

use std::process::ExitCode;

use cargo_vendored::cli::{Cargo, Command};
use cargo_vendored::{commands, output};
use clap::Parser;

fn main() -> ExitCode {
    let Cargo::Vendored { command } = Cargo::parse();
    let outcome = match command {
        Command::Init(args) => commands::init::run(args),
        Command::Add(args) => commands::add::run(args),
        Command::Remove(args) => commands::remove::run(args),
        Command::Upgrade(args) => commands::upgrade::run(args),
        Command::Regen(args) => commands::regen::run(args),
        Command::Check(args) => commands::check::run(args),
        Command::Guardrail(args) => commands::guardrail::run(args),
        Command::Test(args) => commands::test::run(args),
        Command::Status(args) => commands::status::run(args),
        Command::Diff(args) => commands::diff::run(args),
        Command::Audit(args) => commands::audit::run(args),
        Command::Sbom(args) => commands::sbom::run(args),
        Command::Completions(args) => commands::completions::run(args),
    };
    let Err(failure) = outcome else { return ExitCode::SUCCESS };
    failure.problems.iter().for_each(output::error);
    ExitCode::from(failure.exit_code())
}
