//! `status`: how far each pin could move.

use nodejs_semver::Version;

use crate::guardrail::{Guardrail, Pin, Status};
use crate::npm::Packument;
use crate::output::{self, table::Table};
use crate::problem::{Failure, Problem};
use crate::project::{Access, Project};
use crate::{parallel, target};

/// The flags of `status`.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cargo vendored status")]
pub struct Args {}

/// Asks the registry for each library's versions. Violations are warnings here.
pub fn run(Args {}: Args) -> Result<(), Failure> {
    let project = Project::open(Access::Peek)?;
    let app = project.app()?;
    let client = project.client(&app, false)?;
    let locked = project.lock_file()?;
    let guardrail =
        Guardrail::check(&project.manifest, &app, locked.as_ref().map(|file| &file.lock));
    let packuments = parallel::map(&guardrail.libraries, |pin| {
        client.packument(&pin.name).map_err(Problem::from)
    });

    let mut table = Table::new(&["library", "pinned", "app", "newest allowed", "newest", "status"]);
    let show = |version: Option<&Version>| version.map_or("-".into(), ToString::to_string);
    for (pin, packument) in guardrail.libraries.iter().zip(&packuments) {
        let [allowed, newest] = match packument {
            Ok(packument) => {
                [show(newest_allowed(pin, packument)), show(target::newest(packument))]
            }
            Err(_) => ["?".into(), "?".into()],
        };
        table.row([
            pin.name.clone(),
            pin.pinned.to_string(),
            show(pin.app.as_ref()),
            allowed,
            newest,
            pin.status.to_string(),
        ]);
    }
    output::result(table);
    guardrail.problems.iter().for_each(output::warning);
    Failure::collect(packuments).map(drop)
}

fn newest_allowed<'a>(pin: &Pin, packument: &'a Packument) -> Option<&'a Version> {
    if pin.status == Status::SandboxOnly {
        return target::newest(packument);
    }
    target::newest_allowed(packument, pin.app.as_ref()?)
}
