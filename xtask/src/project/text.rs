//! Text files as editors and `core.autocrlf` save them.

use std::path::Path;
use std::{fs, io};

use crate::problem::Problem;

const BOM: &str = "\u{feff}";

/// The file's text as it was saved, or `None` if there is no such file.
pub fn read_raw(path: &Path) -> Result<Option<String>, Problem> {
    optional(fs::read_to_string(path)).map_err(|error| Problem::io("read", path, error))
}

/// The file's clean text, or `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<String>, Problem> {
    Ok(read_raw(path)?.as_deref().map(clean))
}

/// The text without a byte-order mark, and with `\n` line ends.
pub fn clean(text: &str) -> String {
    text.strip_prefix(BOM).unwrap_or(text).replace("\r\n", "\n")
}

/// Clean `text` with the byte-order mark and the line ends that `original` has.
pub fn styled_like(original: &str, text: &str) -> String {
    let bom = if original.starts_with(BOM) { BOM } else { "" };
    let line_end = if original.contains("\r\n") { "\r\n" } else { "\n" };
    format!("{bom}{}", text.replace('\n', line_end))
}

/// The line, counted from 1, that holds a byte offset.
pub fn line_at(text: &str, offset: usize) -> u32 {
    1 + text.bytes().take(offset).filter(|byte| *byte == b'\n').count() as u32
}

/// Turns "not found" into `None`.
pub fn optional<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}
