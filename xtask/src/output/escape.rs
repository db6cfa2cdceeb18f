//! Others' text, made safe for each kind of output.

use serde_json::Value;
use vendored_command_line::escape::{self, Notation};

/// Text for part of a line, which a terminal or a CI log shows as it is.
pub fn printable(text: &str) -> String {
    Notation::Rust.inline(text)
}

/// As [`printable`], for text that is shown as lines of its own. It ends without a line break.
pub fn printable_lines(text: &str) -> String {
    Notation::Rust.block(text).trim_end_matches('\n').to_owned()
}

/// Pretty JSON that is also safe in a terminal or a CI log. It parses to the same value.
pub fn inert_json(value: &Value) -> String {
    escape::json(&format!("{value:#}"))
}

/// One line that Markdown shows as it is, in a paragraph or a table cell.
pub fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    for c in printable(text).chars() {
        if "\\`*_[]<>|&~#!$:@".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}
