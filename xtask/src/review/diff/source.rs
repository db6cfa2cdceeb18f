//! The diff of the files that reach a bundle, and the size of the diff of the whole packages.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;
use similar::{DiffTag, TextDiff};
use vendored_command_line::escape::Notation;

use super::packages::pair_up;
use crate::model::package_id::PackageId;
use crate::pipeline::BundleContents;

#[derive(Serialize)]
pub struct SourceDiff {
    /// The size of the packages' part of `files`.
    pub bundled: DiffSize,
    /// The size of the same diff over every file of every package.
    pub whole: DiffSize,
    /// The library's own files, then those of its packages.
    pub files: Vec<FileDiff>,
}

#[derive(Serialize)]
pub struct DiffSize {
    pub files: usize,
    pub lines_added: usize,
    pub lines_removed: usize,
    pub bytes: usize,
}

#[derive(Serialize)]
pub struct FileDiff {
    /// Whether it is in the library's own folder, and not in a package.
    pub own: bool,
    /// `name@version/path`, or an own file's path; `None` for a file that was not in the bundle.
    pub before: Option<String>,
    pub after: Option<String>,
    pub lines_added: usize,
    pub lines_removed: usize,
    /// In unified form.
    pub patch: String,
}

/// A file of a library's own folder, with its text on each side that has it.
pub struct OwnFileChange {
    pub path: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

#[derive(Clone, Copy)]
struct ComparedFile<'a> {
    package: &'a PackageId,
    path: &'a str,
    bytes: &'a [u8],
}

/// By [`key`].
type ComparedFiles<'a> = BTreeMap<Vec<&'a str>, ComparedFile<'a>>;

impl SourceDiff {
    /// `old` is `None` for a library that is added.
    pub fn between(
        old: Option<&BundleContents>,
        new: &BundleContents,
        own: &[OwnFileChange],
    ) -> Self {
        let nothing = BundleContents::default();
        let old = old.unwrap_or(&nothing);
        let files = diff(old, new, |contents, file| {
            contents.inputs.get(file.package).is_some_and(|paths| paths.contains(file.path))
        });
        let whole = DiffSize::of(&diff(old, new, |_, _| true));
        let bundled = DiffSize::of(&files);
        Self { bundled, whole, files: own.iter().map(FileDiff::of_own).chain(files).collect() }
    }
}

impl DiffSize {
    fn of(files: &[FileDiff]) -> Self {
        Self {
            files: files.len(),
            lines_added: files.iter().map(|file| file.lines_added).sum(),
            lines_removed: files.iter().map(|file| file.lines_removed).sum(),
            bytes: files.iter().map(|file| file.patch.len()).sum(),
        }
    }
}

fn diff(
    old: &BundleContents,
    new: &BundleContents,
    counts: fn(&BundleContents, &ComparedFile) -> bool,
) -> Vec<FileDiff> {
    let mut pairs = Vec::new();
    for (_, before, after) in pair_up(&old.packages, &new.packages) {
        let [before, after] = [(old, before), (new, after)].map(|(contents, entry)| {
            let files = entry.into_iter().flat_map(|(package, content)| {
                content.files.iter().map(move |(path, file)| ComparedFile {
                    package,
                    path,
                    bytes: &file.bytes,
                })
            });
            let counted = files.filter(|file| counts(contents, file));
            counted.map(|file| (key(file.path), file)).collect()
        });
        pairs.extend(pair_files(before, after));
    }
    pairs.retain(|(old, new)| old.map(|f| (f.path, f.bytes)) != new.map(|f| (f.path, f.bytes)));
    pairs.sort_by_key(|(old, new)| new.or(*old).map(|file| (file.package, file.path)));
    pairs.into_par_iter().map(|(old, new)| FileDiff::of_packages([old, new])).collect()
}

/// The stem, the folders from the innermost out, then the whole name. Files with one stem sort
/// together.
fn key(path: &str) -> Vec<&str> {
    let mut key: Vec<&str> = path.rsplit('/').collect();
    let name = key[0];
    key[0] = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    key.push(name);
    key
}

/// By path, and then by stem: a release that only renames `lib/a.js` to `dist/a.cjs` has little to
/// review.
fn pair_files<'a>(
    mut old: ComparedFiles<'a>,
    new: ComparedFiles<'a>,
) -> Vec<(Option<ComparedFile<'a>>, Option<ComparedFile<'a>>)> {
    let in_place: Vec<_> = new.iter().map(|(key, file)| (key, old.remove(key), *file)).collect();
    let mut pairs = Vec::new();
    for (key, before, after) in in_place {
        pairs.push((before.or_else(|| take_closest(&mut old, key)), Some(after)));
    }
    pairs.extend(old.into_values().map(|file| (Some(file), None)));
    pairs
}

/// Takes the file whose key has the longest start in common with `key`.
fn take_closest<'a>(files: &mut ComparedFiles<'a>, key: &[&'a str]) -> Option<ComparedFile<'a>> {
    let nearest = (1..=key.len()).rev().find_map(|length| {
        let (found, _) = files.range(key[..length].to_vec()..).next()?;
        found.starts_with(&key[..length]).then(|| found.clone())
    })?;
    files.remove(&nearest)
}

impl FileDiff {
    fn of_packages(sides: [Option<ComparedFile>; 2]) -> Self {
        let labels = sides.map(|file| file.map(|file| format!("{}/{}", file.package, file.path)));
        Self::new(labels, sides.map(|file| file.map_or(&[][..], |file| file.bytes)))
    }

    fn of_own(OwnFileChange { path, before, after }: &OwnFileChange) -> Self {
        let labels = [before, after].map(|side| side.as_ref().map(|_| path.clone()));
        let texts = [before, after].map(|side| side.as_deref().unwrap_or_default().as_bytes());
        Self { own: true, ..Self::new(labels, texts) }
    }

    fn new([before, after]: [Option<String>; 2], contents: [&[u8]; 2]) -> Self {
        let [old, new] = contents.map(String::from_utf8_lossy);
        let lines = TextDiff::from_lines(&*old, &*new);
        let edits = || lines.ops().iter().filter(|op| op.tag() != DiffTag::Equal);
        let [from, to] = [&before, &after]
            .map(|label| Notation::Rust.inline(label.as_deref().unwrap_or("/dev/null")));
        Self {
            own: false,
            lines_added: edits().map(|op| op.new_range().len()).sum(),
            lines_removed: edits().map(|op| op.old_range().len()).sum(),
            patch: format!("--- {from}\n+++ {to}\n{}", lines.unified_diff()),
            before,
            after,
        }
    }
}
