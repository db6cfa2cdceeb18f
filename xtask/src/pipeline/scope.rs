//! Which suites a build runs, and which libraries its sandbox needs for that.

use std::collections::{BTreeMap, BTreeSet};

use sandbox_runtime::{Library, Registry, Sandbox};

use super::{Job, Suites};
use crate::lock;
use crate::problem::Problem;
use crate::project::sha256;

pub fn libraries_to_test(job: &Job, built: &BTreeMap<String, lock::Library>) -> BTreeSet<String> {
    let targets = &job.options.targets;
    match job.options.suites {
        Suites::None => BTreeSet::new(),
        Suites::Targets => targets.clone(),
        Suites::All => built.keys().cloned().collect(),
        Suites::Affected => {
            let before = &job.pipeline.locked.lock.libraries;
            let changed = built.keys().filter(|name| before.get(*name) != built.get(*name));
            let changed = changed.chain(targets).cloned().collect();
            grow(changed, built, |affected, name| !built[name].peers.is_disjoint(affected))
        }
    }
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
