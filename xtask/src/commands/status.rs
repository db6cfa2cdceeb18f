//! `status`: how far each pin could move.

use rayon::prelude::*;

use super::open;
use crate::model::problem::{Problem, Problems};
use crate::output::report::CommandReport;
use crate::output::tables;
use crate::project::Access;
use crate::rules::guardrail::Guardrail;

/// The flags of `status`.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cargo vendored status")]
pub struct Args {}

/// Asks the registry for each library's versions. Violations are warnings here.
pub fn run(Args {}: Args) -> Result<CommandReport, Problems> {
    let project = open::project(Access::Peek)?;
    let app = project.app()?;
    let client = project.client(&app, false)?;
    let lock = project.lock()?.map(|stored| stored.lock);
    let Guardrail { libraries, problems, .. } =
        Guardrail::check(&project.manifest, &app, lock.as_ref());
    open::start_threads()?;
    let packuments: Vec<_> = libraries
        .par_iter()
        .map(|pin| client.packument(&pin.name).map_err(Problem::from))
        .collect();

    let known = packuments.iter().map(|packument| packument.as_deref().ok());
    let table = tables::status(libraries.iter().zip(known));
    let unanswered = Problems::collect(packuments).err().into_iter().flat_map(|failure| failure.0);
    Ok(CommandReport::default().result(table).warnings(problems).errors(unanswered))
}
