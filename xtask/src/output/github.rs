//! Annotations and job summaries for GitHub Actions.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::escape::{markdown, printable};
use super::table::Table;
use crate::model::paths::MANIFEST;
use crate::model::problem::Problem;
use crate::project;

/// The Markdown of a gate's result.
pub fn job_summary(
    command: &str,
    table: Option<&Table>,
    problems: &[Problem],
    warnings: &[Problem],
) -> String {
    let verdict = if problems.is_empty() { "passed" } else { "failed" };
    let mut summary = format!("### `cargo vendored {command}` {verdict}\n\n");
    summary.extend(table.map(|table| table.markdown() + "\n"));
    for (label, problems) in [("Error", problems), ("Warning", warnings)] {
        for problem in problems {
            let lines: Vec<String> = with_hint(problem).map(|line| markdown(&line)).collect();
            summary += &format!("- **{label}:** {}\n", lines.join("<br>"));
        }
    }
    summary
}

/// Does nothing outside a job that has a summary.
pub fn append_to_job_summary(summary: &str) -> Result<(), Problem> {
    let path = env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty());
    let Some(path) = path.map(PathBuf::from) else { return Ok(()) };
    let file = fs::OpenOptions::new().create(true).append(true).open(&path);
    file.and_then(|mut file| writeln!(file, "{summary}"))
        .map_err(|error| Problem::io("write", &path, error))
}

/// The command that puts a problem on its line of `file`.
pub fn annotation(level: &str, file: &Path, problem: &Problem) -> String {
    let data = |text: &str| printable(text).replace('%', "%25");
    let file = data(&file.to_string_lossy()).replace(':', "%3A").replace(',', "%2C");
    let line = problem.line.map(|line| format!(",line={line}")).unwrap_or_default();
    let message: Vec<String> = with_hint(problem).map(|line| data(&line)).collect();
    format!("::{level} file={file}{line},title={}::{}", problem.code, message.join("%0A"))
}

fn with_hint(problem: &Problem) -> impl Iterator<Item = String> {
    let hint = [format!("hint: {}", problem.hint)];
    problem.message.lines().map(str::to_owned).chain(hint)
}

/// GitHub places an annotation by its path from the checkout's root.
pub fn manifest_in_checkout() -> PathBuf {
    let project = || {
        let checkout = fs::canonicalize(env::var_os("GITHUB_WORKSPACE")?).ok()?;
        Some(project::find_root().ok()?.strip_prefix(checkout).ok()?.to_owned())
    };
    project().unwrap_or_default().join(MANIFEST)
}
