//! Changes several files at once, so that a kill or a full disk leaves the old state or the new.
//!
//! New contents are staged first. The journal then appears by one rename: before it, the next
//! command discards the staging folder; after it, the next command finishes the moves. Each move is
//! a rename too, so a running app never reads half a file. Only a sealed staging folder is
//! ever finished: any other came with the checkout.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::access::{Access, Notify};
use super::files::optional;
use super::replace::replace;
use super::seal::{is_sealed, seal};
use crate::model::code::ProblemCode;
use crate::model::integrity::sha256;
use crate::model::paths::{self, LOCK, MANIFEST};
use crate::model::problem::Problem;

const STAGING: &str = "vendored/.staging";
const JOURNAL: &str = "journal.json";

/// One file's new state.
#[derive(Clone)]
pub struct FileChange<'a> {
    /// From the project's root.
    pub path: String,
    /// `None` deletes the file.
    pub content: Option<Cow<'a, [u8]>>,
}

impl<'a> FileChange<'a> {
    /// Creates or replaces a file.
    pub fn write(path: impl Into<String>, content: impl Into<Cow<'a, [u8]>>) -> Self {
        Self { path: path.into(), content: Some(content.into()) }
    }

    /// Deletes a file.
    pub fn delete(path: impl Into<String>) -> Self {
        Self { path: path.into(), content: None }
    }

    /// Whether this is built output, and not a file that version control holds.
    pub fn is_dist(&self) -> bool {
        paths::is_dist(&self.path)
    }
}

/// Applies every change or none.
pub fn commit(root: &Path, changes: &[FileChange], notify: Notify) -> Result<(), Problem> {
    if changes.is_empty() {
        return Ok(());
    }
    let vendored = root.join(paths::VENDORED);
    fs::create_dir_all(&vendored).map_err(|error| Problem::io("create", &vendored, error))?;
    let _commit_lock = CommitLock::hold(root, Access::Write, notify)?;
    let staged = stage(root, changes);
    let finished = recover(root, Access::Write, notify);
    staged.and(finished)
}

/// While this is held the files are one whole state, and no commit is under way.
pub struct CommitLock {
    _folder: Option<File>,
}

impl CommitLock {
    /// Waits for a commit under way, or finishes or discards one that was cut short.
    pub fn hold(root: &Path, access: Access, notify: Notify) -> Result<Self, Problem> {
        let path = root.join(paths::VENDORED);
        let failed = |error| Problem::io("lock", &path, error);
        let folder = optional(File::open(&path)).map_err(failed)?;
        if let Some(folder) = &folder {
            folder.lock().map_err(failed)?;
            recover(root, access, notify)?;
        }
        Ok(Self { _folder: folder })
    }
}

/// Entry `n` of the journal has its new content in the staged file named `n`.
#[derive(Serialize, Deserialize)]
struct JournalEntry {
    path: String,
    delete: bool,
    /// The digest of the file that is being replaced, to notice an edit made after a crash.
    replaces: Option<String>,
}

fn stage(root: &Path, changes: &[FileChange]) -> Result<(), Problem> {
    let staging = root.join(STAGING);
    fs::create_dir(&staging)
        .and_then(|()| seal(&staging))
        .map_err(|error| Problem::io("create", &staging, error))?;
    let mut journal = Vec::new();
    for (index, change) in changes.iter().enumerate() {
        let target = root.join(&change.path);
        let failed = |error| Problem::io("write", &target, error);
        if let Some(content) = &change.content {
            let staged = staging.join(index.to_string());
            // Built output that a power cut loses fails its digest, and is built again.
            let written = if change.is_dist() {
                fs::write(staged, content)
            } else {
                write_durably(&staged, content).and_then(|()| keep_permissions(&target, &staged))
            };
            written.map_err(failed)?;
        }
        let replaces = digest_if_editable(root, &change.path).map_err(failed)?;
        journal.push(JournalEntry {
            path: change.path.clone(),
            delete: change.content.is_none(),
            replaces,
        });
    }
    let publish = || {
        let draft = staging.join("draft");
        write_durably(&draft, &serde_json::to_vec(&journal)?)?;
        fs::rename(draft, staging.join(JOURNAL))?;
        File::open(&staging)?.sync_all()
    };
    publish().map_err(|error| Problem::io("write", &staging, error))
}

/// Deals with a staging folder, if there is one.
fn recover(root: &Path, access: Access, notify: Notify) -> Result<(), Problem> {
    let staging = root.join(STAGING);
    if is_sealed(&staging) {
        finish(root, &staging, notify)?;
    } else if access != Access::Write || staging.symlink_metadata().is_err() {
        return Ok(());
    } else if staging.join(JOURNAL).exists() {
        return Err(foreign_journal());
    }
    fs::remove_dir_all(&staging).map_err(|error| Problem::io("remove", &staging, error))
}

/// Makes the moves of a commit that has its journal, and leaves only the seal.
fn finish(root: &Path, staging: &Path, notify: Notify) -> Result<(), Problem> {
    let path = staging.join(JOURNAL);
    let bytes = optional(fs::read(&path)).map_err(|error| Problem::io("read", &path, error))?;
    let journal = bytes.map(|bytes| serde_json::from_slice::<Vec<JournalEntry>>(&bytes));
    let journal = journal.transpose().map_err(|_| foreign_journal())?.unwrap_or_default();
    for (index, entry) in journal.iter().enumerate() {
        apply(root, entry, &staging.join(index.to_string()), notify)
            .map_err(|error| Problem::io("write", &root.join(&entry.path), error))?;
    }
    // The seal must outlast every file, or a kill would leave files that look like a checkout's.
    let remove_files = || {
        optional(fs::remove_file(&path))?;
        fs::read_dir(staging)?.try_for_each(|entry| match entry?.path() {
            file if file.is_file() => fs::remove_file(file),
            _ => Ok(()),
        })
    };
    remove_files().map_err(|error| Problem::io("remove", staging, error))
}

fn foreign_journal() -> Problem {
    let message = format!("{STAGING}/{JOURNAL} was not written by this tool in this checkout");
    Problem::unable(ProblemCode::Journal, message).hint(format!(
        "delete {STAGING}, from version control too, then run `cargo vendored regen`"
    ))
}

/// Safe to repeat: a step that was already taken does nothing.
fn apply(root: &Path, entry: &JournalEntry, staged: &Path, notify: Notify) -> io::Result<()> {
    let target = destination(root, &entry.path)?;
    if !(if entry.delete { target.exists() } else { staged.exists() }) {
        return Ok(());
    }
    let now = digest_if_editable(root, &entry.path)?;
    // A move between file systems can be cut short with the new content in both places.
    let is_moved = || now == fs::read(staged).ok().map(sha256);
    if now.is_some() && now != entry.replaces && !is_moved() {
        notify(&format!("kept {}, which was edited after a command was cut short", entry.path));
        return Ok(());
    }
    if entry.delete {
        fs::remove_file(&target)?;
        // Folders left empty go too; the first that is not empty ends this.
        let _ = target.ancestors().skip(1).try_for_each(fs::remove_dir);
        return Ok(());
    }
    replace(staged, &target)
}

/// A link is followed only for the two files that were parsed through it. Any other could lead to
/// whatever file a checkout chooses, and is replaced.
fn destination(root: &Path, path: &str) -> io::Result<PathBuf> {
    let target = root.join(path);
    if ![MANIFEST, LOCK].contains(&path) {
        return Ok(target);
    }
    Ok(optional(target.canonicalize())?.unwrap_or(target))
}

fn keep_permissions(target: &Path, staged: &Path) -> io::Result<()> {
    if let Some(old) = optional(fs::metadata(target))? {
        // Some file systems have no permissions.
        let _ = fs::set_permissions(staged, old.permissions());
    }
    Ok(())
}

/// The digest of a file that a person might edit.
fn digest_if_editable(root: &Path, path: &str) -> io::Result<Option<String>> {
    if paths::is_dist(path) {
        return Ok(None);
    }
    Ok(optional(fs::read(root.join(path)))?.map(sha256))
}

fn write_durably(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(content)?;
    file.sync_data()
}
