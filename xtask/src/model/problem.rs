//! What went wrong, as a value: one list of these feeds the terminal, JSON and CI annotations.

use std::fmt::Display;
use std::io;
use std::path::Path;

use serde::Serialize;

use super::amendment::{Amendment, Retry};
use super::code::ProblemCode;
use super::pinned_library::PinnedLibrary;

/// The cure for a system that refuses a file handle, a thread or a process.
pub const RAISE_LIMITS: &str =
    "raise the limit on open files, processes or memory (see `ulimit -a`), and try again";

/// The cure for what should never happen.
pub const REPORT_FAULT: &str = "this is a fault in cargo-vendored: report it with this message, and try another version of the library";

/// One thing that is wrong, with its cure.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    /// Its kind.
    pub code: ProblemCode,
    /// The cause. Its first line stands alone; any others are detail.
    pub message: String,
    /// What to do about it: a command or an edit.
    pub hint: String,
    /// The same cure as a change to the command line, for a command that has a flag for it.
    #[serde(skip)]
    pub retry: Option<Box<Retry>>,
    /// The library that it concerns.
    pub library: Option<String>,
    /// The line of `registry.toml` that it concerns, counted from 1.
    pub line: Option<u32>,
    /// Whether this is a refusal (exit 1), and not bad usage or an unknown answer (exit 2).
    #[serde(skip)]
    pub refused: bool,
}

/// What is wrong, with no cure yet. Only [`ProblemCause::hint`] makes a [`Problem`] of it, so no
/// message can end without a way forward.
#[must_use]
pub struct ProblemCause(Problem);

impl ProblemCause {
    /// Sets the cure.
    pub fn hint(self, hint: impl Display) -> Problem {
        self.0.hint(hint)
    }

    /// Points at a line of `registry.toml`.
    pub fn at(self, line: u32) -> Self {
        Self(self.0.at(line))
    }
}

impl Problem {
    /// A check that failed, or a change that was refused.
    pub fn refused(code: ProblemCode, message: impl Display) -> ProblemCause {
        ProblemCause(Self { refused: true, ..Self::unable(code, message).0 })
    }

    /// Bad usage, or something that kept the tool from finding the answer.
    pub fn unable(code: ProblemCode, message: impl Display) -> ProblemCause {
        let (message, hint) = (message.to_string(), String::new());
        let (retry, library, line) = (None, None, None);
        ProblemCause(Self { code, message, hint, retry, library, line, refused: false })
    }

    /// A file operation that failed; `action` is a verb such as "read".
    pub fn io(action: &str, path: &Path, error: io::Error) -> Self {
        use io::ErrorKind::*;
        let message = format!("could not {action} {}: {error}", path.display());
        Self::unable(ProblemCode::Io, message).hint(match error.kind() {
            StorageFull | QuotaExceeded | FileTooLarge => {
                "free some space, then run the command again"
            }
            PermissionDenied => "check the permissions of that path",
            ReadOnlyFilesystem => "run the command where that path can be written",
            InvalidData => "save the file as UTF-8",
            IsADirectory => "a file belongs there: move the folder away",
            NotADirectory | AlreadyExists => "a file is in the way of that path: move it away",
            NotFound => {
                "create the folder that is missing, or mend the link or variable that names it"
            }
            _ if is_out_of_handles(&error) => RAISE_LIMITS,
            _ => "check that path and its disk, then run the command again",
        })
    }

    /// Replaces the cure.
    pub fn hint(self, hint: impl Display) -> Self {
        Self { hint: hint.to_string(), retry: None, ..self }
    }

    /// Adds the cure as a change to the command line. Its hint reads "`lead` run COMMAND".
    pub fn or_retry(self, lead: impl Display, amendment: Amendment) -> Self {
        Self {
            retry: Some(Retry { lead: lead.to_string(), amendments: vec![amendment] }.into()),
            ..self
        }
    }

    /// Adds more changes to the command line that [`Problem::or_retry`] began.
    pub fn and_retry(mut self, more: impl IntoIterator<Item = Amendment>) -> Self {
        if let Some(retry) = &mut self.retry {
            retry.amendments.extend(more);
        }
        self
    }

    /// Adds the cure of leaving the library's version to the tool.
    pub fn or_any_version_of(self, library: &str) -> Self {
        let lead = format!("{}; or, for the highest that is allowed,", self.hint);
        self.or_retry(lead, Amendment::DefaultVersion(library.into()))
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

    /// These problems, after some that were found earlier. One that is among both counts once.
    pub fn after(mut self, earlier: Vec<Problem>) -> Self {
        self.0.retain(|problem| !earlier.contains(problem));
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
