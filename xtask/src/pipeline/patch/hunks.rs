//! Applies the hunks of one file.
//!
//! Every line of context must match. A hunk may have moved, but only to a place that the app's
//! package manager would choose too. Line ends never decide a match, since git rewrites them.

use diffy::{Hunk, Line};

use super::error::PatchError;
use crate::model::patch::PatchDialect;
use crate::model::text::lines;

/// patch-package looks no further from a hunk's line.
const PATCH_PACKAGE_REACH: usize = 20;
const NO_MATCH: &str = "does not match";

pub fn apply(
    path: &str,
    source: &[u8],
    hunks: &[Hunk<[u8]>],
    dialect: &PatchDialect,
) -> Result<Vec<u8>, PatchError> {
    let file = SourceLines { lines: lines(source).collect(), dialect };
    let is_crlf = |line: &[u8]| line.ends_with(b"\r\n");
    // A patch that lost its CRs to a checkout gets them back from the file. Yarn never does that.
    let adds_cr = *dialect != PatchDialect::Yarn
        && file.lines.first().is_some_and(|line| is_crlf(line))
        && file.lines.iter().all(|line| is_crlf(line) || !line.ends_with(b"\n"))
        && !hunks.iter().flat_map(Hunk::lines).any(|line| is_crlf(text(line)));
    let lacks_newline = |output: &[u8]| output.last().is_some_and(|last| *last != b'\n');

    let (mut output, mut done, mut drift) = (Vec::with_capacity(source.len()), 0, 0);
    for hunk in hunks {
        let line = hunk.old_range().start();
        let misfit = |why| PatchError::Hunk { path: path.into(), line, why };
        let start = file.place(hunk, done, &mut drift).map_err(misfit)?;
        output.extend(file.lines[done..start].concat());
        done = start;
        for line in hunk.lines() {
            match line {
                Line::Delete(_) => {}
                _ if lacks_newline(&output) => return Err(misfit(NO_MATCH)),
                Line::Context(_) => output.extend(file.lines[done]),
                Line::Insert([new @ .., b'\n']) if adds_cr => {
                    output.extend([new, b"\r\n"].concat())
                }
                Line::Insert(new) => output.extend(*new),
            }
            done += usize::from(!matches!(line, Line::Insert(_)));
        }
        if done < file.lines.len() && lacks_newline(&output) {
            return Err(misfit(NO_MATCH));
        }
    }
    output.extend(file.lines[done..].concat());
    Ok(output)
}

struct SourceLines<'a> {
    lines: Vec<&'a [u8]>,
    dialect: &'a PatchDialect,
}

impl SourceLines<'_> {
    /// The index of the hunk's first line, which is `from` or later. `drift` adds up how far yarn
    /// found the hunks before it from where it looked first.
    fn place(
        &self,
        hunk: &Hunk<[u8]>,
        from: usize,
        drift: &mut isize,
    ) -> Result<usize, &'static str> {
        let old = Vec::from_iter(hunk.lines().iter().filter(|it| !matches!(it, Line::Insert(_))));
        let stated = hunk.old_range().start().saturating_sub(usize::from(!old.is_empty()));
        let fits = |at: &usize| *at >= from && self.has(&old, *at, hunk);
        if old.is_empty() {
            // Each manager puts such a hunk somewhere else, and it would fit any release.
            return Some(0).filter(|_| self.lines.is_empty()).ok_or("has no context");
        }
        if *self.dialect == PatchDialect::Yarn {
            let first = hunk.new_range().start().saturating_add_signed(*drift);
            let first = first.min(self.lines.len()).max(from);
            let outwards =
                (0..=self.lines.len()).flat_map(|by| [first.checked_sub(by), Some(first + by)]);
            let at = outwards.flatten().find(fits).ok_or(NO_MATCH)?;
            *drift += at as isize - first as isize;
            return Ok(at);
        }
        if fits(&stated) {
            return Ok(stated);
        }
        let is_limited = matches!(self.dialect, PatchDialect::PatchPackage { .. });
        let reach = if is_limited { PATCH_PACKAGE_REACH } else { usize::MAX };
        let near = (from..self.lines.len()).filter(|at| at.abs_diff(stated) <= reach);
        match Vec::from_iter(near.filter(fits).take(2))[..] {
            [only] => Ok(only),
            [] => Err(NO_MATCH),
            _ => Err("matches several other places"),
        }
    }

    /// Whether the file has the `old` lines of `hunk` at that index.
    fn has(&self, old: &[&Line<[u8]>], at: usize, hunk: &Hunk<[u8]>) -> bool {
        let Some(found) = self.lines.get(at..).and_then(|rest| rest.get(..old.len())) else {
            return false;
        };
        // pnpm 10 and earlier leave out a patch's last "No newline at end of file".
        let ends_in_context = matches!(hunk.lines().last(), Some(Line::Context(_)));
        found.iter().zip(old).all(|(found, line)| {
            self.content(found) == self.content(text(line))
                && (ends_in_context || found.ends_with(b"\n") == text(line).ends_with(b"\n"))
        })
    }

    /// The part of a line that must match. The other tools overlook spaces at its end.
    fn content<'a>(&self, line: &'a [u8]) -> &'a [u8] {
        if *self.dialect != PatchDialect::Exact {
            return line.trim_ascii_end();
        }
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        line.strip_suffix(b"\r").unwrap_or(line)
    }
}

fn text<'a>(line: &Line<'a, [u8]>) -> &'a [u8] {
    let (Line::Context(text) | Line::Delete(text) | Line::Insert(text)) = line;
    text
}
