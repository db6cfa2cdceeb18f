//! `sbom`: a bill of materials, from the lock.

use sandbox_runtime::Registry;

use super::open;
use crate::model::integrity::sha256;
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
    let project = open::project(Access::Read)?;
    let lock = open::current_lock(&project)?.lock;
    let built = Registry::open_project(&project.files.root);
    let digest = built.map(|built| sha256(Registry::encode(&built.libraries())));
    let document = sbom::cyclonedx(&lock, digest.as_deref().ok());
    let report = CommandReport::default().result(inert_json(&document));
    Ok(match digest {
        Ok(_) => report,
        Err(why) => report.note(format!("the document has no hash of registry.bin: {why}")),
    })
}
