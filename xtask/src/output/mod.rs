//! Everything that the tool prints. Results go to stdout, progress and errors to stderr, and text
//! from packages and registries stays text.

pub mod format;
pub mod progress;
pub mod table;

use std::fmt::Display;
use std::io::Write;

use anstyle::{AnsiColor, Style};
use vendored_command_line::escape::Notation;

use crate::manifest;
use crate::problem::Problem;

/// Prints a result and a newline. A closed pipe is the reader's choice, not an error.
pub fn result(text: impl Display) {
    let _ = writeln!(std::io::stdout().lock(), "{text}");
}

/// Prints `error:` and `hint:`.
pub fn error(problem: &Problem) {
    report("error", AnsiColor::Red, problem);
}

/// Prints `warning:` and `hint:`.
pub fn warning(problem: &Problem) {
    report("warning", AnsiColor::Yellow, problem);
}

/// Prints `note:`.
pub fn note(text: impl Display) {
    labelled("note", AnsiColor::Cyan, &text.to_string());
}

fn report(label: &str, color: AnsiColor, problem: &Problem) {
    labelled(label, color, &problem.message);
    if let Some(line) = problem.line {
        let _ = writeln!(anstream::stderr(), "  --> {}:{line}", manifest::FILE);
    }
    if let Some(hint) = &problem.hint {
        labelled("hint", AnsiColor::Cyan, hint);
    }
}

/// Later lines get a gutter, so that no one else's text can begin a line: there it could pass for
/// ours, or for a CI runner's command.
fn labelled(label: &str, color: AnsiColor, text: &str) {
    let style = Style::new().bold().fg_color(Some(color.into()));
    let lines: Vec<String> = text.lines().map(printable).collect();
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", lines.join("\n  | "));
}

/// One line that a terminal or a CI log shows as it is: control characters, line breaks and
/// direction overrides are spelled out.
pub fn printable(text: &str) -> String {
    Notation::Rust.inline(text)
}

/// A size for people, such as `12.3 KiB`.
pub fn size(bytes: u64) -> String {
    match bytes {
        0..1024 => format!("{bytes} B"),
        1024..1_048_576 => format!("{:.1} KiB", bytes as f64 / 1024.0),
        _ => format!("{:.1} MiB", bytes as f64 / 1_048_576.0),
    }
}

/// Items joined with commas.
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// `word` as one argument of a suggested shell command.
pub fn shell_word(word: &str) -> String {
    let plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "@/._,+-".contains(c));
    if plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
