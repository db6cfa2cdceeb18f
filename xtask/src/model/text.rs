//! Text as editors and `core.autocrlf` save it.

const BOM: &str = "\u{feff}";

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

/// The lines of a file in any encoding, each with its end.
pub fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|byte| *byte == b'\n')
}

/// The line, counted from 1, that holds a byte offset.
pub fn line_at(text: &str, offset: usize) -> u32 {
    1 + text.bytes().take(offset).filter(|byte| *byte == b'\n').count() as u32
}

/// Whether a file holds `wanted`. A checkout may have changed the line ends, and that is no
/// difference.
pub fn is_same(found: &[u8], wanted: &str) -> bool {
    found == wanted.as_bytes()
        || str::from_utf8(found).is_ok_and(|found| clean(found) == clean(wanted))
}
