//! Reads a patch into the changes of each file.

use diffy::Line;
use diffy::patch_set::{FilePatch, ParseOptions, PatchSet};

use super::error::PatchError;
use crate::model::text::lines;

/// `diffs` starts at the first header.
pub fn parse(diffs: &[u8]) -> Result<Vec<FilePatch<'_, [u8]>>, PatchError> {
    let (sections, format) = match diffs.starts_with(b"diff --git ") {
        true => (vec![diffs], ParseOptions::gitdiff()),
        false => (plain_sections(diffs), ParseOptions::unidiff()),
    };
    let files = sections.into_iter().flat_map(|it| PatchSet::parse_bytes(it, format.clone()));
    let files = files.collect::<Result<Vec<_>, _>>();
    let files = files.map_err(|error| PatchError::Malformed(error.to_string()))?;
    // The parser passes over what follows a complete hunk, which would drop part of a fix.
    let is_change = |line: &&[u8]| matches!(line, [b'+' | b'-', ..]) && *line != b"-- \n";
    if lines(diffs).filter(is_change).count() != files.iter().map(changed_lines).sum::<usize>() {
        return Err(PatchError::Malformed(
            "it has changed lines that no hunk's header counts".into(),
        ));
    }
    Ok(files)
}

/// One part for each file. Given all at once, the parser takes a header for a removed line where
/// the file before it is empty or lacks its last newline.
fn plain_sections(diffs: &[u8]) -> Vec<&[u8]> {
    let (mut starts, mut at) = (vec![0], 0);
    for line in lines(diffs) {
        if at > 0 && line.starts_with(b"--- ") && diffs[at + line.len()..].starts_with(b"+++ ") {
            starts.push(at);
        }
        at += line.len();
    }
    starts.push(diffs.len());
    starts.windows(2).map(|pair| &diffs[pair[0]..pair[1]]).collect()
}

/// How many of its lines start with `+` or `-`. One that reads `-- ` is left out, as that is also
/// how `git format-patch` signs off.
fn changed_lines(file: &FilePatch<[u8]>) -> usize {
    let Some(patch) = file.patch().as_text() else { return 0 };
    let changes = patch
        .hunks()
        .iter()
        .flat_map(|hunk| hunk.lines())
        .filter(|line| !matches!(line, Line::Context(_) | Line::Delete(b"- \n" | b"- ")));
    changes.count() + patch.original().iter().chain(&patch.modified()).count()
}
