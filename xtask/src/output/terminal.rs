//! Writes to stdout and stderr.

use std::io::Write;
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};

use super::escape::printable;
use super::github;
use super::report::{CommandReport, ReportPart};
use crate::model::paths::MANIFEST;
use crate::model::problem::Problem;

/// Prints a command's report, and gives its exit status.
pub fn print(mut report: CommandReport) -> ExitCode {
    for part in &report.parts {
        match part {
            // A closed pipe is the reader's choice, not an error.
            ReportPart::Result(text) => drop(writeln!(std::io::stdout().lock(), "{text}")),
            ReportPart::Warning(warning) => problem("warning", AnsiColor::Yellow, warning),
            ReportPart::Note(text) => note(text),
        }
    }
    if let Some(summary) = &report.job_summary {
        report.problems.extend(github::append_to_job_summary(summary).err());
    }
    report.problems.iter().for_each(|error| problem("error", AnsiColor::Red, error));
    ExitCode::from(report.exit_status())
}

/// Prints `note:` at once.
pub fn note(text: &str) {
    labelled("note", AnsiColor::Cyan, text);
}

fn problem(label: &str, color: AnsiColor, problem: &Problem) {
    labelled(label, color, &problem.message);
    if let Some(line) = problem.line {
        let _ = writeln!(anstream::stderr(), "  --> {MANIFEST}:{line}");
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
