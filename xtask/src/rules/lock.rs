//! When the lock can be relied on.

use std::fmt::Display;

use nodejs_semver::Version;

use crate::model::code::ProblemCode;
use crate::model::lock::{Lock, LockedBundler, LockedLibrary, StoredLock};
use crate::model::manifest::ProjectManifest;
use crate::model::paths::{LOCK, MANIFEST};
use crate::model::pinned_library::PinnedLibrary;
use crate::model::problem::{Problem, Problems};

/// The cure for a generated file that no longer matches what it is generated from.
pub const REGEN: &str = "if the change is meant, run `cargo vendored regen` and commit the result";

/// What is wrong with the lock before anything is built.
pub fn check(stored: &StoredLock) -> Vec<Problem> {
    let mut problems = Vec::from_iter(stored.conflict());
    problems.extend(require_same_engine(&stored.lock).err());
    for (name, locked) in &stored.lock.libraries {
        if !stored.conflicted && !locked.has_intact_hashes() {
            let key = format!("libraries.{name}.packages-sha256");
            problems.push(edited_hashes(format!("{name}'s packages"), key));
        }
    }
    problems
}

/// Fails if this tool's engine is not the lock's: teammates must not undo each other's bytecode.
pub fn require_same_engine(lock: &Lock) -> Result<(), Problem> {
    let (locked, ours) = (&lock.registry.engine, sandbox_runtime::ENGINE);
    if locked == ours {
        return Ok(());
    }
    let message = format!("{LOCK} was built with the engine {locked}, and this tool has {ours}");
    Err(Problem::refused(ProblemCode::Engine, message).hint(
        "install the commit of this tool that your team uses; or, to move the project to this \
             engine, run `cargo vendored regen --update-engine`, which also rebuilds each bundle \
             and keeps every version and tarball hash, and update the runtime to match",
    ))
}

/// Fails unless the lock is of the pins in `registry.toml`. Any other describes the wrong packages.
pub fn require_current(stored: &StoredLock, manifest: &ProjectManifest) -> Result<(), Problems> {
    let stale = manifest.libraries.values().filter_map(|library| {
        let PinnedLibrary { name, version, .. } = library;
        let moved = !has_pin(stored, library);
        let problem =
            Problem::unable(ProblemCode::Stale, format!("{LOCK} does not have {name} {version}"));
        moved.then(|| problem.hint("run `cargo vendored regen` first").about(library))
    });
    let unlisted = manifest
        .libraries
        .values()
        .filter_map(|library| unlisted_shipped(library, stored.lock.libraries.get(&library.name)?));
    Problems::unless_empty(stored.conflict().into_iter().chain(stale).chain(unlisted).collect())
}

/// A warning for each pin that the lock lacks, or for every pin if there is no lock.
pub fn unchecked_dependencies(
    stored: Option<&StoredLock>,
    manifest: &ProjectManifest,
) -> Vec<Problem> {
    let unlocked =
        manifest.libraries.values().filter(|it| !stored.is_some_and(|lock| has_pin(lock, it)));
    let warning = |library @ PinnedLibrary { name, version, .. }: &PinnedLibrary| {
        let message = format!(
            "the dependencies of {name} {version} were not checked, since no lock has them"
        );
        Problem::unable(ProblemCode::Stale, message)
            .hint(format!("restore {LOCK} if it is missing, or else run `cargo vendored regen`"))
            .about(library)
    };
    unlocked.map(warning).collect()
}

fn has_pin(stored: &StoredLock, library: &PinnedLibrary) -> bool {
    stored.lock.libraries.get(&library.name).is_some_and(|locked| locked.version == library.version)
}

/// The problem of a lock from before shipped packages were listed. It must not pass for "none".
pub fn unlisted_shipped(library: &PinnedLibrary, locked: &LockedLibrary) -> Option<Problem> {
    (!locked.lists_shipped()).then(|| {
        let name = &library.name;
        let message = format!("{LOCK} does not say which packages ship inside {name}'s tarballs");
        Problem::unable(ProblemCode::Stale, message)
            .hint("run `cargo vendored regen --update-engine` once, and commit the result")
            .about(library)
    })
}

/// The lock's bundler, if it has this version and its hashes are as the tool wrote them.
pub fn current_bundler<'a>(lock: &'a Lock, version: &Version) -> Option<&'a LockedBundler> {
    lock.bundler.as_ref().filter(|locked| locked.esbuild == *version && locked.has_intact_hashes())
}

/// The problem of a pin that the lock does not have.
pub fn unlocked_pin(library: &PinnedLibrary, locked: Option<&LockedLibrary>) -> Problem {
    let found =
        locked.map_or("does not have it".into(), |locked| format!("has {}", locked.version));
    let PinnedLibrary { name, version, .. } = library;
    Problem::refused(
        ProblemCode::Stale,
        format!("{} pins {name} {version}, but {LOCK} {found}", MANIFEST),
    )
    .hint(REGEN)
}

/// The problem of a lock that lacks something.
pub fn out_of_date(why: impl Display) -> Problem {
    Problem::refused(ProblemCode::Stale, format!("{LOCK} is out of date: {why}")).hint(REGEN)
}

/// The problem of tarball hashes that are not as the tool wrote them.
pub fn edited_hashes(whose: impl Display, key: impl Display) -> Problem {
    let message = format!(
        "{LOCK} was edited: the integrity hashes of {whose} do not add up to {key}, which also covers their provenance"
    );
    Problem::refused(ProblemCode::LockHash, message)
        .hint("restore the lock from version control; after a merge, run `cargo vendored regen`")
}
