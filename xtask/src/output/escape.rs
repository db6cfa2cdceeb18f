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

/// Printable `lines`, each with its line break, as a block of code in Markdown.
pub fn fenced(language: &str, lines: &str) -> String {
    // Only a fence at least as long as the opening one can close it.
    let fence = "`".repeat(longest_run(lines).max(2) + 1);
    format!("{fence}{language}\n{lines}{fence}")
}

/// The most backticks in a row.
pub fn longest_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}
