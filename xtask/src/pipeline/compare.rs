//! Names each link that is broken between `registry.toml`, the lock, the snapshots and `dist/`.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use super::{Build, Pipeline};
use crate::lock;
use crate::manifest::{self, Library};
use crate::problem::Problem;
use crate::project::paths::{self, LOCK};
use crate::project::transaction::Change;

const REGEN: &str = "if the change is meant, run `cargo vendored regen` and commit the result";
const MAX_KEYS_SHOWN: usize = 12;

/// What is wrong with the lock before anything is built.
pub fn lock_itself(pipeline: &Pipeline) -> Vec<Problem> {
    let mut problems = Vec::from_iter(pipeline.locked.conflict());
    problems.extend(pipeline.require_same_engine().err());
    for (name, locked) in
        pipeline.locked.lock.libraries.iter().filter(|_| !pipeline.locked.conflicted)
    {
        if !locked.is_sealed() {
            problems.push(broken_seal(
                format!("{name}'s packages"),
                format!("libraries.{name}.packages-sha256"),
            ));
        }
    }
    problems
}

/// A problem for each file that `changes` would touch.
pub fn differences(pipeline: &Pipeline, build: &Build, changes: &[Change]) -> Vec<Problem> {
    let mut problems = edited_files(pipeline, build);
    for change in changes {
        let path = &change.path;
        let problem = match &change.content {
            None => Problem::refused("stale", format!("{path} belongs to no library")),
            Some(_) if !pipeline.project.root.join(path).exists() => {
                Problem::refused("stale", format!("{path} is missing"))
            }
            Some(_) if change.is_dist() => {
                Problem::refused("stale", format!("{path} differs from what the tarballs build"))
            }
            Some(wanted) => {
                let found = pipeline.project.read(path).ok().flatten().unwrap_or_default();
                let keys = differing_keys(&found, &String::from_utf8_lossy(wanted));
                Problem::refused(
                    "stale",
                    format!("{path} differs from what the tarballs build{keys}"),
                )
            }
        };
        let problem = problem.hint(if change.is_dist() {
            "run `cargo vendored regen --locked`"
        } else {
            REGEN
        });
        let owns = |library: &&Library| {
            [paths::snapshot(&library.name), paths::bundle(&library.name)].contains(path)
        };
        problems.push(match build.manifest.libraries.values().find(owns) {
            Some(library) => problem.about(library),
            None => problem,
        });
    }
    problems
}

/// Entry files and their imports that are not the ones that the lock records.
fn edited_files(pipeline: &Pipeline, build: &Build) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (name, built) in &build.lock.libraries {
        let Some(locked) = pipeline.locked.lock.libraries.get(name) else { continue };
        let files: BTreeSet<&String> = built.files.keys().chain(locked.files.keys()).collect();
        for file in
            files.into_iter().filter(|file| built.files.get(*file) != locked.files.get(*file))
        {
            let message =
                format!("{}/{file} does not match its hash in {LOCK}", paths::folder(name));
            problems.push(
                Problem::refused("entry", message)
                    .hint(REGEN)
                    .about(&build.manifest.libraries[name]),
            );
        }
    }
    problems
}

/// One line for each key whose value differs between two TOML texts.
fn differing_keys(found: &str, wanted: &str) -> String {
    let [found, wanted] = [found, wanted].map(|text| {
        let mut values = BTreeMap::new();
        flatten("", &toml::Value::Table(text.parse().unwrap_or_default()), &mut values);
        values
    });
    let keys: BTreeSet<&String> = found.keys().chain(wanted.keys()).collect();
    let keys: Vec<_> = keys.into_iter().filter(|key| found.get(*key) != wanted.get(*key)).collect();
    let show = |value: Option<&String>| value.map_or("nothing", String::as_str).to_owned();
    let line = |key: &&String| {
        format!("\n{key}: has {}, built {}", show(found.get(*key)), show(wanted.get(*key)))
    };
    let more = keys.len().saturating_sub(MAX_KEYS_SHOWN);
    let more = (more > 0).then(|| format!("\nand {more} more"));
    keys.iter().take(MAX_KEYS_SHOWN).map(line).chain(more).collect()
}

fn flatten(key: &str, value: &toml::Value, values: &mut BTreeMap<String, String>) {
    match value.as_table() {
        Some(table) => {
            table.iter().for_each(|(name, value)| flatten(&format!("{key}.{name}"), value, values))
        }
        None => drop(values.insert(key[1..].to_owned(), value.to_string())),
    }
}

/// The problem of a pin that the lock does not have.
pub(super) fn unlocked_pin(library: &Library, locked: Option<&lock::Library>) -> Problem {
    let found =
        locked.map_or("does not have it".into(), |locked| format!("has {}", locked.version));
    let Library { name, version, .. } = library;
    Problem::refused(
        "stale",
        format!("{} pins {name} {version}, but {LOCK} {found}", manifest::FILE),
    )
    .hint(REGEN)
}

/// The problem of a lock that lacks something.
pub(super) fn stale_lock(why: impl Display) -> Problem {
    Problem::refused("stale", format!("{LOCK} is out of date: {why}")).hint(REGEN)
}

/// The problem of tarball hashes that are not as the tool wrote them.
pub(super) fn broken_seal(whose: impl Display, key: impl Display) -> Problem {
    let message =
        format!("{LOCK} was edited: the integrity hashes of {whose} do not add up to {key}");
    Problem::refused("lock-hash", message)
        .hint("restore the lock from version control; after a merge, run `cargo vendored regen`")
}
