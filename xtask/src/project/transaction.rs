//! Changes several files at once, so that a kill or a full disk leaves the old state or the new.
//!
//! New contents are staged first. The journal then appears by one rename: before it, the next
//! command discards the staging folder; after it, the next command finishes the moves. Each move is
//! a rename too, so a running app never reads half a file.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};

use super::access::Notify;
use super::files::optional;
use crate::model::code::ProblemCode;
use crate::model::integrity::sha256;
use crate::model::paths::{self, MANIFEST};
use crate::model::problem::Problem;

const STAGING: &str = "vendored/.staging";
const JOURNAL: &str = "journal.json";

/// One file's new state.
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
    let _commit_lock = CommitLock::hold(root, notify)?;
    let staged = stage(root, changes);
    let finished = finish_or_discard(root, notify);
    staged.and(finished)
}

/// While this is held the files are one whole state, and no commit is under way.
pub struct CommitLock {
    _folder: Option<File>,
}

impl CommitLock {
    /// Waits for a commit under way, or finishes or discards one that was cut short.
    pub fn hold(root: &Path, notify: Notify) -> Result<Self, Problem> {
        let path = root.join(paths::VENDORED);
        let failed = |error| Problem::io("lock", &path, error);
        let folder = optional(File::open(&path)).map_err(failed)?;
        if let Some(folder) = &folder {
            folder.lock().map_err(failed)?;
            finish_or_discard(root, notify)?;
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
    fs::create_dir(&staging).map_err(|error| Problem::io("create", &staging, error))?;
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
                write_durably(&staged, content)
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

/// Finishes the moves of a commit that has its journal, and deletes the staging folder.
fn finish_or_discard(root: &Path, notify: Notify) -> Result<(), Problem> {
    let staging = root.join(STAGING);
    if !staging.exists() {
        return Ok(());
    }
    for (index, entry) in read_journal(&staging)?.iter().enumerate() {
        apply(root, entry, &staging.join(index.to_string()), notify)
            .map_err(|error| Problem::io("write", &root.join(&entry.path), error))?;
    }
    fs::remove_dir_all(&staging).map_err(|error| Problem::io("remove", &staging, error))
}

fn read_journal(staging: &Path) -> Result<Vec<JournalEntry>, Problem> {
    let path = staging.join(JOURNAL);
    let bytes = optional(fs::read(&path)).map_err(|error| Problem::io("read", &path, error))?;
    let Some(bytes) = bytes else { return Ok(Vec::new()) };
    let journal = serde_json::from_slice::<Vec<JournalEntry>>(&bytes).ok();
    journal.filter(|entries| entries.iter().all(|entry| is_ours(&entry.path))).ok_or_else(|| {
        Problem::unable(
            ProblemCode::Journal,
            format!("{STAGING}/{JOURNAL} was not written by this tool"),
        )
        .hint(format!("delete {STAGING}, then run `cargo vendored regen`"))
    })
}

fn is_ours(path: &str) -> bool {
    let path = Path::new(path);
    let plain = path.components().all(|part| matches!(part, Component::Normal(_)));
    plain && (path == Path::new(MANIFEST) || path.starts_with(paths::VENDORED))
}

/// Safe to repeat: a step that was already taken does nothing.
fn apply(root: &Path, entry: &JournalEntry, staged: &Path, notify: Notify) -> io::Result<()> {
    let target = root.join(&entry.path);
    if !(if entry.delete { target.exists() } else { staged.exists() }) {
        return Ok(());
    }
    if digest_if_editable(root, &entry.path)?.is_some_and(|now| Some(now) != entry.replaces) {
        notify(&format!("kept {}, which was edited after a command was cut short", entry.path));
        return Ok(());
    }
    if entry.delete {
        fs::remove_file(&target)?;
        // Folders left empty go too; the first that is not empty ends this.
        let _ = target.ancestors().skip(1).try_for_each(fs::remove_dir);
        return Ok(());
    }
    target.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::rename(staged, target)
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
