//! All that the program writes. A plugin's text can neither steer a terminal nor start a line of
//! a log; only a result that is piped stays as it is.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use sandbox_runtime::{Level, Message, Plugin};

use crate::failure::Failure;

const ERROR: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const HINT: Style = AnsiColor::Cyan.on_default().bold();
const STATUS: Style = AnsiColor::Green.on_default().bold();
const SOURCE: Style = Style::new().dimmed();

/// Writes a command's result to stdout.
pub fn result(text: &str) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    let written = if stdout.is_terminal() {
        stdout.write_all(escape(text).as_bytes())
    } else {
        stdout.write_all(text.as_bytes())
    };
    match written.and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::unusable(format!("cannot write the result: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes a result that is JSON.
pub fn json(value: &serde_json::Value) -> Result<(), Failure> {
    result(&format!("{value:#}\n"))
}

pub fn failure(failure: &Failure) {
    let mut text = labelled(ERROR, "error", &failure.cause);
    text.extend(failure.details.iter().map(|detail| prefixed("  | ", detail)));
    text.extend(failure.hint.iter().map(|hint| labelled(HINT, "hint", hint)));
    to_stderr(&text);
}

pub fn warning(text: &str) {
    to_stderr(&labelled(WARNING, "warning", text));
}

/// A step in a plugin's life, on stderr.
pub fn status(label: &str, subject: &str) {
    to_stderr(&labelled(STATUS, label, subject));
}

/// Console output and notices, on stderr.
pub fn message(plugin: &Plugin, message: Message) {
    let folder = Path::new(plugin.id());
    match message {
        Message::Console(level, text) => to_stderr(&console_line(folder, level, &text)),
        Message::Notice(text) => {
            to_stderr(&labelled(WARNING, "notice", &format!("{}: {text}", name_of(folder))));
        }
        _ => {}
    }
}

pub fn console_line(folder: &Path, level: Level, text: &str) -> String {
    match level {
        Level::Warn => from_plugin(folder, &format!("warn: {text}")),
        Level::Error => from_plugin(folder, &format!("error: {text}")),
        _ => from_plugin(folder, text),
    }
}

/// Each line of `text`, behind the name of the plugin's folder.
pub fn from_plugin(folder: &Path, text: &str) -> String {
    prefixed(&format!("{SOURCE}[{}]{SOURCE:#} ", one_line(&name_of(folder))), text)
}

/// The folder names a plugin, since the name in its manifest could be another plugin's.
pub fn name_of(folder: &Path) -> String {
    folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy().into_owned()
}

/// For text that this module has laid out.
pub fn to_stderr(text: &str) {
    let _nowhere_to_report_it = anstream::stderr().write_all(text.as_bytes());
}

fn labelled(style: Style, label: &str, text: &str) -> String {
    format!("{style}{label}:{style:#} {}\n", escape(text).replace('\n', "\n  | "))
}

fn prefixed(prefix: &str, text: &str) -> String {
    escape(text).split('\n').flat_map(|line| [prefix, line, "\n"]).collect()
}

/// Text for a cell of a listing.
pub fn one_line(text: &str) -> String {
    escape(text).replace('\n', "\\n")
}

/// Spells out control characters, and those that reorder text. Tabs and line ends stay.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.replace("\r\n", "\n").chars() {
        let reorders = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if reorders || (character.is_control() && !matches!(character, '\n' | '\t')) {
            // The form that JSON reads too.
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}
