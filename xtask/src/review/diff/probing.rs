//! Finds the two sides of each library of a review, and probes them.

use std::collections::BTreeSet;

use super::baseline::Baseline;
use super::changes::LibraryChange;
use crate::model::integrity::sha256;
use crate::model::lock::Lock;
use crate::model::paths;
use crate::model::problem::{Problem, Problems};
use crate::model::text;
use crate::pipeline::{Build, Pipeline};
use crate::project::{FileChange, ProjectFiles};
use crate::review::behaviour::{self, Behaviour, Expecting};
use crate::rules::peers;

/// The behaviour of each library that `baseline` names, in that order. `None` for one that either
/// side lacks.
pub fn behaviours(
    pipeline: &Pipeline,
    baseline: &Baseline,
    build: &Build,
    tests: Option<Expecting>,
) -> Vec<Option<Behaviour>> {
    let is_in_both = |name: &&String| {
        baseline.lock.libraries.contains_key(*name) && build.libraries.contains_key(*name)
    };
    let names = baseline.names.iter().filter(is_in_both);
    let changed = BTreeSet::from_iter(
        names.filter(|name| code(&baseline.lock, name) != code(&build.lock, name)).cloned(),
    );
    let rebuilt = match baseline.build.is_none() && !changed.is_empty() {
        true => Baseline::rebuilt(pipeline, build, &changed).map(|rebuilt| rebuilt.build),
        false => Ok(None),
    };
    let behaviour = |name: &String| match &rebuilt {
        _ if !changed.contains(name) => Behaviour::default(),
        Err(Problems(problems)) => Behaviour::unprobed(&problems[0].message),
        Ok(rebuilt) => {
            let old = rebuilt.as_ref().or(baseline.build.as_ref());
            let behaviour = old.and_then(|old| {
                probe(pipeline, name, &baseline.lock, old, build, tests).transpose()
            });
            let behaviour = behaviour.unwrap_or(Ok(Behaviour::unprobed(NO_OLD_BUNDLE)));
            behaviour.unwrap_or_else(|problem| Behaviour::unprobed(&problem.message))
        }
    };
    baseline.names.iter().map(|name| is_in_both(&name).then(|| behaviour(name))).collect()
}

const NO_OLD_BUNDLE: &str =
    "these files no longer build the locked bundle; `diff --base` compares with a commit's";

/// What decides a library's answers: its bundle and its peers'.
fn code<'a>(lock: &'a Lock, name: &str) -> Vec<(&'a str, bool, &'a [String])> {
    let names = peers::with_peers([name.to_owned()].into(), &lock.libraries);
    let locked = names.iter().map(|name| &lock.libraries[name]);
    locked.map(|it| (it.bundle_sha256.as_str(), it.dynamic_code, it.modules.as_slice())).collect()
}

/// `None` if the old bundle is not to be had.
fn probe(
    pipeline: &Pipeline,
    name: &str,
    lock: &Lock,
    old: &Build,
    new: &Build,
    tests: Option<Expecting>,
) -> Result<Option<Behaviour>, Problem> {
    let files = &pipeline.project.files;
    let Some((mut before, after)) = old.subject(name).zip(new.subject(name)) else {
        return Ok(None);
    };
    // After an edit of a patch or of entry.js, only `dist/` still has what was locked.
    let locked = &lock.libraries[name].bundle_sha256;
    if old.lock.libraries[name].bundle_sha256 != *locked {
        match files.read_as_saved(&paths::bundle(name))?.filter(|bundle| sha256(bundle) == *locked)
        {
            Some(bundle) => before = before.with_bundle(bundle)?,
            None if before.libraries == after.libraries => return Ok(None),
            None => {}
        }
    }
    let suite = files.read(&paths::suite(name))?;
    Behaviour::between(&before, &after, suite.as_deref(), tests, &*pipeline.progress()).map(Some)
}

/// The suites that `--write-tests` adds to.
#[derive(Default)]
pub struct NewTests {
    pub changes: Vec<FileChange<'static>>,
    /// What to tell the user of each library that has a difference.
    pub notes: Vec<String>,
}

impl NewTests {
    pub fn of(libraries: &[LibraryChange], files: &ProjectFiles) -> Result<Self, Problem> {
        let mut new = Self::default();
        for LibraryChange { name, behaviour, .. } in libraries {
            let Some(Behaviour { differences, tests: Some((title, assertions)), .. }) = behaviour
            else {
                continue;
            };
            let path = paths::suite(name);
            let saved = files.read_as_saved(&path)?.unwrap_or_default();
            let (suite, added) = behaviour::append(&text::clean(&saved), assertions, title);
            if !differences.is_empty() {
                new.notes.push(format!(
                    "{path} got tests for {added} of the {} differences",
                    differences.len()
                ));
            }
            if added > 0 {
                new.changes
                    .push(FileChange::write(path, text::styled_like(&saved, &suite).into_bytes()));
            }
        }
        Ok(new)
    }
}
