//! What went wrong, as a value: one list of these feeds the terminal, JSON and CI annotations.

use std::fmt::Display;
use std::io;
use std::path::Path;

use serde::Serialize;

use super::code::ProblemCode;
use super::pinned_library::PinnedLibrary;

/// The cure for a system that refuses a file handle, a thread or a process.
pub const RAISE_LIMITS: &str =
    "raise the limit on open files, processes or memory (see `ulimit -a`), and try again";

/// One thing that is wrong, with its cure.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    /// Its kind.
    pub code: ProblemCode,
    /// The cause. Its first line stands alone; any others are detail.
    pub message: String,
    /// What to do about it.
    pub hint: Option<String>,
    /// The library that it concerns.
    pub library: Option<String>,
    /// The line of `registry.toml` that it concerns, counted from 1.
    pub line: Option<u32>,
    /// Whether this is a refusal (exit 1), and not bad usage or an unknown answer (exit 2).
    #[serde(skip)]
    pub refused: bool,
}

impl Problem {
    /// A check that failed, or a change that was refused.
    pub fn refused(code: ProblemCode, message: impl Display) -> Self {
        Self { refused: true, ..Self::unable(code, message) }
    }

    /// Bad usage, or something that kept the tool from finding the answer.
    pub fn unable(code: ProblemCode, message: impl Display) -> Self {
        let message = message.to_string();
        Self { code, message, hint: None, library: None, line: None, refused: false }
    }

    /// A file operation that failed; `action` is a verb such as "read".
    pub fn io(action: &str, path: &Path, error: io::Error) -> Self {
        let problem = Self::unable(
            ProblemCode::Io,
            format!("could not {action} {}: {error}", path.display()),
        );
        problem.maybe_hint(match error.kind() {
            io::ErrorKind::StorageFull
            | io::ErrorKind::QuotaExceeded
            | io::ErrorKind::FileTooLarge => {
                Some("free some space, then run the command again".into())
            }
            io::ErrorKind::PermissionDenied => Some("check the permissions of that path".into()),
            io::ErrorKind::InvalidData => Some("save the file as UTF-8".into()),
            _ if is_out_of_handles(&error) => Some(RAISE_LIMITS.into()),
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
    pub fn about(self, library: &PinnedLibrary) -> Self {
        Self { library: Some(library.name.clone()), line: self.line.or(Some(library.line)), ..self }
    }
}

/// Every problem that made a step fail. The list is never empty.
#[derive(Debug)]
pub struct Problems(pub Vec<Problem>);

impl Problems {
    /// Fails if there is any problem.
    pub fn unless_empty(problems: Vec<Problem>) -> Result<(), Self> {
        if problems.is_empty() { Ok(()) } else { Err(Self(problems)) }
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

    /// These problems, after some that were found earlier.
    pub fn after(self, earlier: Vec<Problem>) -> Self {
        Self([earlier, self.0].concat())
    }
}

impl<E: Into<Problem>> From<E> for Problems {
    fn from(error: E) -> Self {
        Self(vec![error.into()])
    }
}

/// Whether the error is ENFILE or EMFILE, which have no kind of their own.
pub fn is_out_of_handles(error: &io::Error) -> bool {
    cfg!(unix) && matches!(error.raw_os_error(), Some(23 | 24))
}
