//! What a command has to say, as a value.

use std::fmt::Display;

use crate::model::problem::{Problem, Problems};

/// All that a command prints, and so its exit status.
#[derive(Default)]
#[must_use]
pub struct CommandReport {
    /// In the order in which they are printed.
    pub(super) parts: Vec<ReportPart>,
    /// Markdown for the summary of a GitHub Actions job.
    pub(super) job_summary: Option<String>,
    /// What fails the command. These are printed last.
    pub(super) problems: Vec<Problem>,
    /// Whether `problems` may not be all.
    pub(super) incomplete: bool,
}

pub(super) enum ReportPart {
    Result(String),
    Warning(Problem),
    Note(String),
}

impl CommandReport {
    /// Adds lines for stdout. Others' text in them must be escaped already.
    pub fn result(mut self, text: impl Display) -> Self {
        self.parts.push(ReportPart::Result(text.to_string()));
        self
    }

    /// Adds problems that are worth knowing, and fail nothing.
    pub fn warnings(mut self, problems: impl IntoIterator<Item = Problem>) -> Self {
        self.parts.extend(problems.into_iter().map(ReportPart::Warning));
        self
    }

    /// Adds a remark for stderr.
    pub fn note(mut self, text: impl Display) -> Self {
        self.parts.push(ReportPart::Note(text.to_string()));
        self
    }

    /// Adds problems that fail the command.
    pub fn errors(mut self, problems: impl IntoIterator<Item = Problem>) -> Self {
        self.problems.extend(problems);
        self
    }

    /// The problems that fail the command.
    pub fn errors_mut(&mut self) -> &mut [Problem] {
        &mut self.problems
    }

    /// 0 without problems, 1 if anything is known to be wrong and the list is whole, and otherwise 2.
    pub(super) fn exit_status(&self) -> u8 {
        match &self.problems[..] {
            _ if self.incomplete => 2,
            [] => 0,
            problems if problems.iter().any(|problem| problem.refused) => 1,
            _ => 2,
        }
    }
}

impl From<Problems> for CommandReport {
    fn from(Problems(problems): Problems) -> Self {
        Self::default().errors(problems)
    }
}
