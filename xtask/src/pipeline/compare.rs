//! Says how the lock, the snapshots and `dist/` on disk differ from a build.

use std::collections::BTreeSet;

use super::build::Build;
use crate::model::code::ProblemCode;
use crate::model::lock::Lock;
use crate::model::paths::{self, LOCK};
use crate::model::pinned_library::PinnedLibrary;
use crate::model::problem::Problem;
use crate::model::toml_keys;
use crate::project::{FileChange, ProjectFiles};
use crate::rules::lock::REGEN;

const MAX_KEYS_SHOWN: usize = 12;

/// A problem for each file that `changes` would touch.
pub fn differences(
    build: &Build,
    changes: &[FileChange],
    files: &ProjectFiles,
    before: &Lock,
) -> Vec<Problem> {
    let mut problems = edited_scripts(build, before);
    for change in changes {
        let path = &change.path;
        let problem = match &change.content {
            None => Problem::refused(ProblemCode::Stale, format!("{path} belongs to no library")),
            Some(_) if !files.exists(path) => {
                Problem::refused(ProblemCode::Stale, format!("{path} is missing"))
            }
            Some(_) if change.is_dist() => Problem::refused(
                ProblemCode::Stale,
                format!("{path} differs from what the tarballs build"),
            ),
            Some(wanted) => {
                let found = files.read(path).ok().flatten().unwrap_or_default();
                let keys = differing_keys(&found, &String::from_utf8_lossy(wanted));
                Problem::refused(
                    ProblemCode::Stale,
                    format!("{path} differs from what the tarballs build{keys}"),
                )
            }
        };
        let problem = problem.hint(if change.is_dist() {
            "run `cargo vendored regen --locked`"
        } else {
            REGEN
        });
        let owns = |library: &&PinnedLibrary| {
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
fn edited_scripts(build: &Build, before: &Lock) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (name, built) in &build.lock.libraries {
        let Some(locked) = before.libraries.get(name) else { continue };
        let files: BTreeSet<&String> = built.files.keys().chain(locked.files.keys()).collect();
        for file in
            files.into_iter().filter(|file| built.files.get(*file) != locked.files.get(*file))
        {
            let message =
                format!("{}/{file} does not match its hash in {LOCK}", paths::folder(name));
            problems.push(
                Problem::refused(ProblemCode::Entry, message)
                    .hint(REGEN)
                    .about(&build.manifest.libraries[name]),
            );
        }
    }
    problems
}

/// One line for each key whose value differs between two TOML texts.
fn differing_keys(found: &str, wanted: &str) -> String {
    let tables = [found, wanted].map(|text| text.parse().unwrap_or_default());
    let keys = toml_keys::differing(tables.each_ref());
    let line = |(key, values): &(String, [Option<&toml::Value>; 2])| {
        let [found, wanted] = values.map(|it| it.map_or("nothing".into(), ToString::to_string));
        format!("\n{key}: has {found}, built {wanted}")
    };
    let more = keys.len().saturating_sub(MAX_KEYS_SHOWN);
    let more = (more > 0).then(|| format!("\nand {more} more"));
    keys.iter().take(MAX_KEYS_SHOWN).map(line).chain(more).collect()
}
