//! What went wrong, as a value: one list of these feeds the terminal, JSON and CI annotations.

use std::fmt::Display;
use std::io;
use std::path::Path;

use serde::Serialize;

use crate::{app, npm};

/// One thing that is wrong, with its cure.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    /// A stable name for this kind of problem, such as `ahead` or `license`.
    pub code: &'static str,
    /// The cause. Its first line stands alone; any others are detail.
    pub message: String,
    /// What to do about it.
    pub hint: Option<String>,
    /// The library that it concerns.
    pub library: Option<String>,
    /// The line of `registry.toml` that it concerns, counted from 1.
    pub line: Option<u32>,
    /// Whether this is a refusal (exit 1), and not bad usage or a failure to tell (exit 2).
    #[serde(skip)]
    pub refused: bool,
}

impl Problem {
    /// A check that failed, or a change that was refused.
    pub fn refused(code: &'static str, message: impl Display) -> Self {
        Self { refused: true, ..Self::unable(code, message) }
    }

    /// Bad usage, or something that kept the tool from telling.
    pub fn unable(code: &'static str, message: impl Display) -> Self {
        let message = message.to_string();
        Self { code, message, hint: None, library: None, line: None, refused: false }
    }

    /// A file operation that failed; `action` is a verb such as "read".
    pub fn io(action: &str, path: &Path, error: io::Error) -> Self {
        let problem = Self::unable("io", format!("could not {action} {}: {error}", path.display()));
        problem.maybe_hint(match error.kind() {
            io::ErrorKind::StorageFull
            | io::ErrorKind::QuotaExceeded
            | io::ErrorKind::FileTooLarge => {
                Some("free some space, then run the command again".into())
            }
            io::ErrorKind::PermissionDenied => Some("check the permissions of that path".into()),
            io::ErrorKind::InvalidData => Some("save the file as UTF-8".into()),
            _ => None,
        })
    }

    /// Sets the cure.
    pub fn hint(self, hint: impl Display) -> Self {
        self.maybe_hint(Some(hint.to_string()))
    }

    /// Sets the cure, if there is one.
    pub fn maybe_hint(self, hint: Option<String>) -> Self {
        Self { hint: hint.or(self.hint), ..self }
    }

    /// Points at a line of `registry.toml`.
    pub fn at(self, line: u32) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Points at a library, and at its pin unless a line is already set.
    pub fn about(self, library: &crate::manifest::Library) -> Self {
        Self { library: Some(library.name.clone()), line: self.line.or(Some(library.line)), ..self }
    }
}

impl From<npm::Error> for Problem {
    fn from(error: npm::Error) -> Self {
        let code = match error {
            npm::Error::UnknownPackage { .. } | npm::Error::UnknownVersion { .. } => "not-found",
            npm::Error::IntegrityMismatch { .. } => "integrity",
            _ => "registry",
        };
        let problem = Self::unable(code, &error).maybe_hint(error.hint());
        Self { refused: error.is_refusal(), ..problem }
    }
}

impl From<app::AppError> for Problem {
    fn from(error: app::AppError) -> Self {
        Self::unable("app", &error).maybe_hint(error.hint())
    }
}

/// Why a command failed: every problem that it found.
#[derive(Debug)]
pub struct Failure {
    /// Never empty.
    pub problems: Vec<Problem>,
}

impl Failure {
    /// Fails if there is any problem.
    pub fn unless_empty(problems: Vec<Problem>) -> Result<(), Self> {
        if problems.is_empty() { Ok(()) } else { Err(Self { problems }) }
    }

    /// Every value, or else every problem, each once.
    pub fn collect<T>(
        results: impl IntoIterator<Item = Result<T, Problem>>,
    ) -> Result<Vec<T>, Self> {
        let (mut values, mut problems) = (Vec::new(), Vec::<Problem>::new());
        for result in results {
            match result {
                Ok(value) => values.push(value),
                Err(problem) if problems.iter().any(|seen| seen.message == problem.message) => {}
                Err(problem) => problems.push(problem),
            }
        }
        Self::unless_empty(problems).map(|()| values)
    }

    /// 1 if anything is known to be wrong, and otherwise 2.
    pub fn exit_code(&self) -> u8 {
        if self.problems.iter().any(|problem| problem.refused) { 1 } else { 2 }
    }
}

impl<E: Into<Problem>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self { problems: vec![error.into()] }
    }
}

/// The candidate that `word` most likely misspells.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let scored = candidates.into_iter().map(|each| (strsim::jaro_winkler(word, each), each));
    let (score, best) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (score >= 0.8).then_some(best)
}
