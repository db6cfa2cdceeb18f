//! `sbom`: a bill of materials, from the lock alone.

use crate::output::{self, format::inert_json};
use crate::problem::Failure;
use crate::project::{Access, Project};
use crate::review;

/// The flags of `sbom`.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cargo vendored sbom > vendored.cdx.json")]
pub struct Args {}

/// Prints CycloneDX JSON. Needs neither the network nor the app.
pub fn run(Args {}: Args) -> Result<(), Failure> {
    let lock = review::current_lock(&Project::open(Access::Peek)?)?;
    output::result(inert_json(&review::sbom::cyclonedx(&lock)));
    Ok(())
}
