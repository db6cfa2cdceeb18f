//! How a regression suite ended, in the sandbox or in Node.

use std::fmt;

use serde::Serialize;

use crate::model::code::ProblemCode;
use crate::model::paths;
use crate::model::problem::Problem;

/// The cure for a suite that ran out of time.
pub(super) const ENDLESS: &str = "look for an endless loop, or a promise or timer that never ends";

/// The cure for a suite that fails.
pub(super) const MEND_SUITE: &str =
    "if the library is right, correct the suite; otherwise choose a version that passes it";

/// How many of a suite's tests ended which way.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct TestCounts {
    /// Ran and passed.
    pub passed: usize,
    /// Ran and failed.
    pub failed: usize,
    /// Marked `skip` or `todo`.
    pub skipped: usize,
}

impl fmt::Display for TestCounts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} passed", self.passed)?;
        let others = [(self.failed, "failed"), (self.skipped, "skipped")];
        others
            .iter()
            .filter(|(count, _)| *count > 0)
            .try_for_each(|(count, word)| write!(f, ", {count} {word}"))
    }
}

pub struct SuiteOutcome {
    pub counts: TestCounts,
    /// Empty if the suite passed.
    pub problems: Vec<Problem>,
}

impl SuiteOutcome {
    /// A suite that ran to its end. It fails if it ran no test.
    pub(super) fn finished(library: &str, counts: TestCounts, mut problems: Vec<Problem>) -> Self {
        if counts.passed + counts.failed == 0 {
            let message = format!("the suite {} is empty: it ran no test", paths::suite(library));
            let problem = Problem::refused(ProblemCode::Suite, message);
            problems.push(problem.hint("add at least one `test(…)` from `node:test`"));
        }
        Self { counts, problems }
    }

    /// A suite that gave no result for any test.
    pub(super) fn unfinished(problem: Problem) -> Self {
        Self { counts: TestCounts::default(), problems: vec![problem] }
    }
}

/// The problem of a library that has no suite.
pub(super) fn missing_suite(library: &str) -> Problem {
    Problem::refused(
        ProblemCode::Suite,
        format!("{library} has no regression suite: {} is missing", paths::suite(library)),
    )
    .hint("restore it, or write one with `node:test`, such as `require('node:test').test('loads', () => { require('NAME'); });`".replace("NAME", library))
}
