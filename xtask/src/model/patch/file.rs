//! One patch file.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::model::integrity::sha256;
use crate::model::package_id::PackageId;
use crate::model::paths;
use crate::model::text::lines;

/// The largest patch that is read.
pub const MAX_PATCH_BYTES: u64 = 64 << 20;

/// A patch file's content, and how it is applied.
#[derive(Clone, Debug)]
pub struct Patch {
    pub locked: LockedPatch,
    /// Without what saving it on Windows adds. Lines that it quotes from a CRLF file keep their CR.
    pub text: Arc<[u8]>,
    pub dialect: PatchDialect,
}

/// What the lock records of a patch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LockedPatch {
    pub from: PatchOwner,
    /// From the project's root, or for the app's patch from the folder of the app's lockfile.
    pub file: String,
    /// Of its text with `\n` line ends, so that no checkout changes it.
    pub sha256: String,
}

/// Whose patch it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PatchOwner {
    App,
    Own,
}

/// The tool that a patch was written for, as far as tools differ in applying one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PatchDialect {
    /// This tool, npm and bun.
    Exact,
    Pnpm,
    Yarn,
    /// Its paths start with `folder`, such as `node_modules/a/`.
    PatchPackage {
        folder: String,
    },
}

impl Patch {
    pub fn new(from: PatchOwner, file: String, saved: &[u8], dialect: PatchDialect) -> Self {
        let mut text = saved.strip_prefix("\u{feff}".as_bytes()).unwrap_or(saved).to_vec();
        // No tool ends a header with CRLF, so such a header shows that every line was converted.
        let is_converted = lines(&text).find(|it| starts_diff(it)).is_some_and(ends_in_crlf);
        if is_converted || dialect == PatchDialect::Yarn {
            text = with_lf(&text);
        }
        if !text.ends_with(b"\n") {
            text.push(b'\n');
        }
        let locked = LockedPatch { from, file, sha256: sha256(with_lf(&text)) };
        Self { locked, text: text.into(), dialect }
    }

    /// The team's own patch of `id`.
    pub fn own(id: &PackageId, saved: &[u8]) -> Self {
        Self::new(PatchOwner::Own, paths::patch(id), saved, PatchDialect::Exact)
    }

    /// The notes above the first diff, and the rest.
    pub fn notes_and_diffs(&self) -> (&[u8], &[u8]) {
        let notes = lines(&self.text).take_while(|line| !starts_diff(line));
        self.text.split_at(notes.map(<[u8]>::len).sum())
    }

    /// Whether this patch has the effect of `other` too: it removes and adds the same lines, or its
    /// notes give the hash of `other`.
    pub fn includes(&self, other: &Patch) -> bool {
        let notes = String::from_utf8_lossy(self.notes_and_diffs().0);
        let theirs = BTreeSet::from_iter(other.changed_lines());
        notes.contains(&other.locked.sha256)
            || !theirs.is_empty() && theirs.is_subset(&self.changed_lines().collect())
    }

    /// Whether both make the same change, though different tools may have written them.
    pub fn is_like(&self, other: &Patch) -> bool {
        self.locked.sha256 == other.locked.sha256
            || self.changed_lines().next().is_some()
                && self.changed_lines().eq(other.changed_lines())
    }

    /// Each line that it removes or adds, with its sign, after the last part of its file's name.
    fn changed_lines(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        let mut name: &[u8] = b"";
        lines(self.notes_and_diffs().1).map(<[u8]>::trim_ascii_end).filter_map(move |line| {
            if line.starts_with(b"+++ ") {
                name = line.rsplit(|byte| *byte == b'/').next().unwrap_or(line);
                return None;
            }
            let is_change = matches!(line, [b'+' | b'-', ..]) && !line.starts_with(b"--- ");
            is_change.then_some((name, line))
        })
    }
}

impl std::fmt::Display for LockedPatch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let owner = if self.from == PatchOwner::App { "the app's " } else { "" };
        write!(f, "{owner}{}", self.file)
    }
}

fn starts_diff(line: &[u8]) -> bool {
    line.starts_with(b"diff --git ") || line.starts_with(b"--- ")
}

fn ends_in_crlf(line: &[u8]) -> bool {
    line.ends_with(b"\r\n")
}

fn with_lf(text: &[u8]) -> Vec<u8> {
    if !text.contains(&b'\r') {
        return text.to_vec();
    }
    let parts = lines(text).flat_map(|line| match line.strip_suffix(b"\r\n") {
        Some(content) => [content, b"\n"],
        None => [line, b""],
    });
    parts.collect::<Vec<_>>().concat()
}
