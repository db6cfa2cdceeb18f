//! The result of a command that CI runs as a gate: for people, for tools or for GitHub Actions.

use serde_json::{Value, json};

use super::escape::inert_json;
use super::github;
use super::report::CommandReport;
use super::table::Table;
use crate::model::problem::{Problem, Problems};

/// `--format` of a gate.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum GateFormat {
    /// A table
    #[default]
    Text,
    /// One JSON object, on failure too
    Json,
    /// Annotations on registry.toml, and a job summary
    Github,
}

/// What a gate found.
#[derive(Default)]
pub struct GateResult {
    /// A line for people, where there is nothing to put in a table.
    pub all_clear: Option<String>,
    /// The result for people.
    pub table: Option<Table>,
    /// The result for tools: an object, to which `ok`, `problems` and `warnings` are added.
    pub json: Value,
    /// What fails the command.
    pub problems: Vec<Problem>,
    /// What is worth knowing, and fails nothing.
    pub warnings: Vec<Problem>,
    /// Whether a part could not be checked, so that there may be more problems than these.
    pub incomplete: bool,
}

impl From<Problems> for GateResult {
    fn from(Problems(problems): Problems) -> Self {
        Self { problems, ..Self::default() }
    }
}

impl GateResult {
    /// The report of `command` in `format`.
    pub fn report(self, command: &str, format: GateFormat) -> CommandReport {
        let Self { all_clear, table, mut json, problems, warnings, incomplete } = self;
        let mut report = CommandReport::default().warnings(warnings.clone());
        report.incomplete = incomplete;
        if format == GateFormat::Json {
            json["ok"] = json!(problems.is_empty());
            json["problems"] = json!(problems);
            json["warnings"] = json!(warnings);
            report = report.result(inert_json(&json));
        } else {
            report = all_clear.iter().fold(report, CommandReport::result);
            report = table.iter().fold(report, CommandReport::result);
        }
        if format == GateFormat::Github {
            let file = github::manifest_in_checkout();
            for (level, problems) in [("error", &problems), ("warning", &warnings)] {
                let annotations = problems.iter().map(|it| github::annotation(level, &file, it));
                report = annotations.fold(report, CommandReport::result);
            }
            report.job_summary =
                Some(github::job_summary(command, table.as_ref(), &problems, &warnings));
        }
        report.errors(problems)
    }
}
