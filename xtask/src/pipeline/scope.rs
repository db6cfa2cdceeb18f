//! Which suites a build runs, and which libraries its sandbox needs for that.

use std::collections::{BTreeMap, BTreeSet};

use sandbox_runtime::{Library, Registry, Sandbox};

use super::{Job, Suites};
use crate::manifest::names;
use crate::problem::Problem;
use crate::project::{paths, sha256};
use crate::{authority, lock};

/// The source of each suite that is due; `None` is a missing file.
pub fn suites_to_run(
    job: &Job,
    built: &BTreeMap<String, lock::Library>,
) -> Result<BTreeMap<String, Option<String>>, Problem> {
    let mut suites = BTreeMap::new();
    for name in built.keys() {
        suites.insert(name.clone(), job.pipeline.project.read(&paths::suite(name))?);
    }
    match job.options.suites {
        Suites::None => suites.clear(),
        Suites::Targets => suites.retain(|name, _| job.options.targets.contains(name)),
        Suites::All => {}
        Suites::Affected => {
            let affected = affected(job, built);
            suites.retain(|name, source| {
                affected.contains(name)
                    || source.as_ref().is_some_and(|source| requires_any(source, &affected))
            });
        }
    }
    Ok(suites)
}

/// The targets, the libraries that changed or went, and those that share any of these.
fn affected(job: &Job, built: &BTreeMap<String, lock::Library>) -> BTreeSet<String> {
    let before = &job.pipeline.locked.lock.libraries;
    let changed = built.keys().chain(before.keys()).filter(|it| before.get(*it) != built.get(*it));
    let changed = changed.chain(&job.options.targets).cloned().collect();
    grow(changed, built, |affected, name| !built[name].peers.is_disjoint(affected))
}

/// Whether a suite requires one of `libraries`. Most suites do not even name one, and go unparsed.
fn requires_any(suite: &str, libraries: &BTreeSet<String>) -> bool {
    let is_theirs = |module: &String| libraries.iter().any(|name| names::is_within(module, name));
    libraries.iter().any(|name| suite.contains(name))
        && authority::analyze(suite).is_ok_and(|found| found.modules.iter().any(is_theirs))
}

/// These libraries and all that they share, directly or not.
pub fn with_peers(
    names: BTreeSet<String>,
    built: &BTreeMap<String, lock::Library>,
) -> BTreeSet<String> {
    grow(names, built, |needed, name| needed.iter().any(|each| built[each].peers.contains(name)))
}

/// Adds each library that `belongs`, until no more does.
fn grow(
    mut names: BTreeSet<String>,
    built: &BTreeMap<String, lock::Library>,
    belongs: impl Fn(&BTreeSet<String>, &String) -> bool,
) -> BTreeSet<String> {
    while let Some(name) = built.keys().find(|name| !names.contains(*name) && belongs(&names, name))
    {
        names.insert(name.clone());
    }
    names
}

/// A sandbox over bytecode that this process compiled or verified.
pub fn sandbox_of(libraries: &[Library]) -> Result<Sandbox, Problem> {
    let registry = Registry::encode(libraries);
    let digest = sha256(&registry);
    let registry = Registry::from_bytes(registry, &digest);
    let registry = registry.map_err(|error| Problem::unable("sandbox", error))?;
    Ok(Sandbox::builder().registry(registry).build())
}
