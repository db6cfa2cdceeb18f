//! Writes to stdout and stderr.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};

use super::escape::printable;
use super::github;
use super::report::{CommandReport, ReportPart};
use crate::model::paths::MANIFEST;
use crate::model::problem::Problem;

/// Prints a command's report, and gives its exit status. That is 2 if any of it was lost.
pub fn print(report: CommandReport) -> ExitCode {
    let mut lost = Vec::new();
    for part in &report.parts {
        lost.extend(match part {
            ReportPart::Result(text) => loss("stdout", writeln!(io::stdout().lock(), "{text}")),
            ReportPart::Warning(it) => loss("stderr", problem("warning", AnsiColor::Yellow, it)),
            ReportPart::Note(text) => loss("stderr", labelled("note", AnsiColor::Cyan, text)),
        });
    }
    lost.extend(report.job_summary.as_ref().and_then(|it| github::append_to_job_summary(it).err()));
    for error in &report.problems {
        lost.extend(loss("stderr", problem("error", AnsiColor::Red, error)));
    }
    finish(report.exit_status(), lost)
}

/// Prints the help, the version or a mistake in the arguments, and gives the exit status.
pub fn print_usage(usage: &clap::Error) -> ExitCode {
    let (stream, status) = if usage.use_stderr() { ("stderr", 2) } else { ("stdout", 0) };
    finish(status, Vec::from_iter(loss(stream, usage.print())))
}

/// Prints `note:` at once.
pub fn note(text: &str) {
    // The command is in the middle of its work, which a lost remark must not cut short.
    let _ = labelled("note", AnsiColor::Cyan, text);
}

fn finish(status: u8, mut lost: Vec<Problem>) -> ExitCode {
    lost.extend(loss("stdout", io::stdout().flush()));
    let Some(first) = lost.first() else { return status.into() };
    // If stderr is lost too, the status is all that is left.
    let _ = problem("error", AnsiColor::Red, first);
    2.into()
}

/// A closed pipe is the reader's choice, not a loss.
fn loss(stream: &str, written: io::Result<()>) -> Option<Problem> {
    let error = written.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe)?;
    Some(Problem::io("write to", Path::new(stream), error))
}

fn problem(label: &str, color: AnsiColor, problem: &Problem) -> io::Result<()> {
    labelled(label, color, &problem.message)?;
    if let Some(line) = problem.line {
        writeln!(anstream::stderr(), "  --> {MANIFEST}:{line}")?;
    }
    labelled("hint", AnsiColor::Cyan, &problem.hint)
}

/// Later lines get a gutter, so that no one else's text can begin a line: there it could pass for
/// ours, or for a CI runner's command.
fn labelled(label: &str, color: AnsiColor, text: &str) -> io::Result<()> {
    let style = Style::new().bold().fg_color(Some(color.into()));
    let lines: Vec<String> = text.lines().map(printable).collect();
    writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", lines.join("\n  | "))
}
