//! `test`: run the regression suites.

use std::collections::BTreeMap;

use super::Network;
use crate::output::{self, table::Table};
use crate::pipeline::suite::Tests;
use crate::pipeline::{Options, Pipeline, Suites, node};
use crate::problem::{Failure, Problem};
use crate::project::Access;

const EXAMPLES: &str = "\
Examples:
  cargo vendored test
  cargo vendored test uuid --node";

/// The flags of `test`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// One library [default: all]
    name: Option<String>,
    /// Run the same files in Node against the unbundled packages, with no sandbox
    #[arg(long)]
    node: bool,
    #[command(flatten)]
    network: Network,
}

/// Tests the pins as they stand, and writes nothing.
pub fn run(args: Args) -> Result<(), Failure> {
    let pipeline = Pipeline::open(Access::Read, args.network.offline)?;
    let manifest = &pipeline.project.manifest;
    let names = match &args.name {
        Some(name) => vec![&manifest.library(name)?.name],
        None => manifest.libraries.keys().collect(),
    };
    let (counts, problems) =
        if args.node { node::run(&pipeline, &names)? } else { in_sandbox(&pipeline, args.name)? };
    let mut table = Table::new(&["library", "pinned", "tests"]);
    for (name, tests) in counts {
        table.row([name.clone(), manifest.libraries[&name].version.to_string(), tests.to_string()]);
    }
    output::result(table);
    Failure::unless_empty(problems)
}

fn in_sandbox(
    pipeline: &Pipeline,
    name: Option<String>,
) -> Result<(BTreeMap<String, Tests>, Vec<Problem>), Failure> {
    let suites = if name.is_some() { Suites::Targets } else { Suites::All };
    let options =
        Options { targets: name.into_iter().collect(), reuse: true, suites, ..Options::default() };
    let build = pipeline.build(&pipeline.project.manifest, &options)?;
    let counts: BTreeMap<_, _> = build
        .libraries
        .into_iter()
        .filter_map(|(name, built)| Some((name, built.tests?)))
        .collect();
    let problems = super::blocking(&build.problems, &counts.keys().cloned().collect());
    Ok((counts, problems))
}
