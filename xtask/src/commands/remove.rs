//! `remove`: drop a library.

use super::{Network, blocking, open_for_edit, violations};
use crate::output;
use crate::pipeline::{Options, suite};
use crate::problem::{Failure, Problem};
use crate::project::transaction::Change;
use crate::project::{Access, paths};
use crate::snapshot::Snapshot;

/// The flags of `remove`.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cargo vendored remove uuid")]
pub struct Args {
    /// The library
    name: String,
    #[command(flatten)]
    network: Network,
}

/// Drops the pin and all that was generated for it. Files that a person wrote stay.
pub fn run(Args { name, network }: Args) -> Result<(), Failure> {
    let pipeline = open_for_edit(Access::Write, &network)?;
    let (project, before) = (&pipeline.project, &pipeline.locked.lock.libraries);
    let manifest = project.manifest.without_library(&name)?;
    let shares_it =
        |other: &&String| before.get(*other).is_some_and(|locked| locked.peers.contains(&name));
    // Libraries that are each other's peers could otherwise never be removed.
    let is_shared_back =
        |other: &&String| before.get(&name).is_some_and(|locked| locked.peers.contains(*other));
    let dependents = output::list(
        manifest.libraries.keys().filter(shares_it).filter(|other| !is_shared_back(other)),
    );
    if !dependents.is_empty() {
        let problem =
            Problem::refused("peer", format!("{name} is shared as a peer by {dependents}"));
        return Err(problem.hint(format!("remove {dependents} first")).into());
    }

    let options = Options::changing([]);
    let build = pipeline.build(&manifest, &options)?;
    let tested = build.libraries.iter().filter(|(_, built)| built.tests.is_some());
    let tested = tested.map(|(name, _)| name.clone()).collect();
    let mut problems = violations(&pipeline, &build, &options.targets);
    problems.extend(blocking(&build.problems, &tested));
    Failure::unless_empty(problems)?;

    let mut changes = build.changes(&pipeline)?;
    let starter = Snapshot::read(project, &name).map(|snapshot| suite::starter(&snapshot));
    if starter.is_some() && starter == project.read(&paths::suite(&name))? {
        changes.push(Change::delete(paths::suite(&name)));
    }
    project.commit(&build.manifest, changes)?;
    output::result(format!("Removed {name}"));
    let kept = project.files_under(&paths::folder(&name))?;
    if !kept.is_empty() {
        output::note(format!("kept {}; delete what you no longer need", output::list(kept)));
    }
    Ok(())
}
