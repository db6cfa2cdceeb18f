//! `--format`: one report, for people, for tools or for GitHub Actions.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::{Value, json};
use vendored_command_line::escape;

use super::table::Table;
use super::{printable, result};
use crate::problem::{Failure, Problem};
use crate::{manifest, project};

/// Who reads a gate's result.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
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
pub struct Report {
    /// The result for people.
    pub table: Option<Table>,
    /// The result for tools: an object, to which `ok`, `problems` and `warnings` are added.
    pub json: Value,
    /// What fails the command.
    pub problems: Vec<Problem>,
    /// What is worth knowing, and fails nothing.
    pub warnings: Vec<Problem>,
}

impl From<Failure> for Report {
    fn from(failure: Failure) -> Self {
        Self { problems: failure.problems, ..Self::default() }
    }
}

impl Report {
    /// Prints the report of `command`, and fails if it has problems, which `main` puts on stderr.
    pub fn finish(mut self, command: &str, format: Format) -> Result<(), Failure> {
        self.warnings.iter().for_each(super::warning);
        match format {
            Format::Text => self.table.iter().for_each(result),
            Format::Json => {
                self.json["ok"] = json!(self.problems.is_empty());
                self.json["problems"] = json!(self.problems);
                self.json["warnings"] = json!(self.warnings);
                result(inert_json(&self.json));
            }
            Format::Github => {
                self.table.iter().for_each(result);
                let file = manifest_in_checkout();
                self.problems.iter().for_each(|each| result(annotation("error", &file, each)));
                self.warnings.iter().for_each(|each| result(annotation("warning", &file, each)));
                self.problems.extend(self.write_job_summary(command).err());
            }
        }
        Failure::unless_empty(self.problems)
    }

    fn write_job_summary(&self, command: &str) -> Result<(), Problem> {
        let path = env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty());
        let Some(path) = path.map(PathBuf::from) else { return Ok(()) };
        let verdict = if self.problems.is_empty() { "passed" } else { "failed" };
        let mut summary = format!("### `cargo vendored {command}` {verdict}\n\n");
        summary.extend(self.table.iter().map(|table| table.markdown() + "\n"));
        for (label, problems) in [("Error", &self.problems), ("Warning", &self.warnings)] {
            for problem in problems {
                let lines: Vec<String> = with_hint(problem).map(|line| markdown(&line)).collect();
                summary += &format!("- **{label}:** {}\n", lines.join("<br>"));
            }
        }
        let file = fs::OpenOptions::new().create(true).append(true).open(&path);
        file.and_then(|mut file| writeln!(file, "{summary}"))
            .map_err(|error| Problem::io("write", &path, error))
    }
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

fn annotation(level: &str, file: &Path, problem: &Problem) -> String {
    let data = |text: &str| printable(text).replace('%', "%25");
    let file = data(&file.to_string_lossy()).replace(':', "%3A").replace(',', "%2C");
    let line = problem.line.map(|line| format!(",line={line}")).unwrap_or_default();
    let message: Vec<String> = with_hint(problem).map(|line| data(&line)).collect();
    format!("::{level} file={file}{line},title={}::{}", problem.code, message.join("%0A"))
}

fn with_hint(problem: &Problem) -> impl Iterator<Item = String> {
    let hint = problem.hint.iter().map(|hint| format!("hint: {hint}"));
    problem.message.lines().map(str::to_owned).chain(hint)
}

/// GitHub places an annotation by its path from the checkout's root.
fn manifest_in_checkout() -> PathBuf {
    let project = || {
        let checkout = fs::canonicalize(env::var_os("GITHUB_WORKSPACE")?).ok()?;
        Some(project::find_root().ok()?.strip_prefix(checkout).ok()?.to_owned())
    };
    project().unwrap_or_default().join(manifest::FILE)
}
