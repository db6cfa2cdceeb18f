//! Reads the lock as it is on disk, merge conflicts included.

use std::collections::BTreeMap;

use super::content::Lock;
use crate::model::code::ProblemCode;
use crate::model::format::{LOCK_FORMAT, check_format};
use crate::model::integrity::Integrity;
use crate::model::manifest::ProjectManifest;
use crate::model::package_id::PackageId;
use crate::model::paths::LOCK;
use crate::model::problem::Problem;
use crate::model::text::line_at;
use crate::model::wording::shell_word;

/// The lock on disk, and the hash that each release in it must have.
#[derive(Clone, Debug)]
pub struct StoredLock {
    /// For a conflicted file, each library from the side that matches its pin.
    pub lock: Lock,
    /// The one hash of each release, from both sides of any conflict.
    pub hashes: BTreeMap<PackageId, Integrity>,
    /// Whether the file has merge-conflict markers.
    pub conflicted: bool,
}

impl StoredLock {
    /// Parses clean text.
    pub fn parse(text: &str, manifest: &ProjectManifest) -> Result<Self, Problem> {
        let Some([ours, theirs]) = conflict_sides(text) else { return Self::of(parse(text)?) };
        let (mut file, theirs) = (Self::of(parse(&ours)?)?, parse(&theirs)?);
        file.conflicted = true;
        file.record_hashes(&theirs)?;
        let lock = &mut file.lock;
        if lock.bundler.as_ref().is_none_or(|ours| ours.esbuild != manifest.esbuild) {
            lock.bundler = theirs.bundler;
        }
        // If either side has another engine, keep that one, so that `--update-engine` is needed.
        if lock.registry.engine == sandbox_runtime::ENGINE {
            lock.registry = theirs.registry;
        }
        for (name, library) in theirs.libraries {
            let pin = manifest.libraries.get(&name).map(|pinned| &pinned.version);
            if lock.libraries.get(&name).is_none_or(|ours| Some(&ours.version) != pin) {
                lock.libraries.insert(name, library);
            }
        }
        Ok(file)
    }

    /// A lock that has no conflict.
    pub fn of(lock: Lock) -> Result<Self, Problem> {
        let mut file = Self { lock: lock.clone(), hashes: BTreeMap::new(), conflicted: false };
        file.record_hashes(&lock)?;
        Ok(file)
    }

    /// The problem for a command that does not mend conflicts.
    pub fn conflict(&self) -> Option<Problem> {
        self.conflicted.then(|| {
            Problem::refused(
                ProblemCode::LockConflict,
                format!("{LOCK} has merge-conflict markers"),
            )
            .hint("run `cargo vendored regen`, which mends it and keeps both sides' hashes")
        })
    }

    fn record_hashes(&mut self, lock: &Lock) -> Result<(), Problem> {
        let packages = lock.libraries.values().flat_map(|library| &library.packages);
        let packages = packages.map(|(id, package)| (id.clone(), &package.integrity));
        let bundlers = lock.bundler.iter().flat_map(|bundler| {
            let id = |platform| PackageId::new(&format!("@esbuild/{platform}"), &bundler.esbuild);
            bundler.platforms.iter().map(move |(platform, hash)| (id(platform), hash))
        });
        for (id, hash) in packages.chain(bundlers) {
            let known = self.hashes.entry(id.clone()).or_insert_with(|| hash.clone());
            if known != hash {
                let message = format!("{LOCK} has two different hashes for {id}\n{known}\n{hash}");
                return Err(Problem::refused(ProblemCode::LockHash, message).hint(
                    format!("one release has one hash: `npm view {} dist.integrity` shows the registry's; put that in place of the other, and run `cargo vendored regen`", shell_word(&id.to_string())),
                ));
            }
        }
        Ok(())
    }
}

fn parse(text: &str) -> Result<Lock, Problem> {
    let parsed = toml::from_str::<Lock>(text);
    if !parsed.as_ref().is_ok_and(|lock| lock.format == LOCK_FORMAT) {
        check_format(LOCK, text, LOCK_FORMAT)?;
    }
    parsed.map_err(|error| {
        let line = line_at(text, error.span().map_or(0, |span| span.start)) as usize;
        let table = text.lines().take(line).filter(|line| line.starts_with('[')).last();
        let place = table.map(|table| format!(", in {table}")).unwrap_or_default();
        let message = format!("{LOCK} is damaged at line {line}{place}: {}", error.message());
        Problem::refused(ProblemCode::LockDamaged, message).hint(
            "restore it from version control, or delete it and run `cargo vendored regen --relock`",
        )
    })
}

/// The file as each side of a merge has it, or `None` without conflict markers. Dropped lines are
/// left blank, so that line numbers stay true.
fn conflict_sides(text: &str) -> Option<[String; 2]> {
    if !text.contains("<<<<<<<") {
        return None;
    }
    let mut sides = [String::new(), String::new()];
    let (mut belongs, mut conflicted) = ([true, true], false);
    for line in text.lines() {
        let marker = match line.get(..7) {
            Some("<<<<<<<") => Some([true, false]),
            Some("|||||||") => Some([false, false]),
            Some("=======") => Some([false, true]),
            Some(">>>>>>>") => Some([true, true]),
            _ => None,
        };
        conflicted |= marker.is_some();
        belongs = marker.unwrap_or(belongs);
        for (side, belongs) in sides.iter_mut().zip(belongs) {
            side.extend([if belongs && marker.is_none() { line } else { "" }, "\n"]);
        }
    }
    conflicted.then_some(sides)
}
