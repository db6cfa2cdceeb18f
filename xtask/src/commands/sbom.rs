//! `sbom`: a bill of materials, from the lock alone.

use super::open;
use crate::model::problem::Problems;
use crate::output::escape::inert_json;
use crate::output::report::CommandReport;
use crate::project::Access;
use crate::review::sbom;

/// The flags of `sbom`.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cargo vendored sbom > vendored.cdx.json")]
pub struct Args {}

/// Prints CycloneDX JSON. Needs neither the network nor the app.
pub fn run(Args {}: Args) -> Result<CommandReport, Problems> {
    let lock = open::current_lock(&open::project(Access::Peek)?)?.lock;
    Ok(CommandReport::default().result(inert_json(&sbom::cyclonedx(&lock))))
}
