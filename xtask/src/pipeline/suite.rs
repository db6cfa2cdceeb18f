//! Regression suites: running one in the sandbox, and writing a first one.

use std::fmt;

use sandbox_runtime::{Error, Sandbox, TestFailure};
use serde::Serialize;
use serde_json::Value;

use crate::problem::Problem;
use crate::project::paths;
use crate::snapshot::Snapshot;

/// The cure for a suite that ran out of time.
pub(super) const ENDLESS: &str = "look for an endless loop, or a promise or timer that never ends";

/// How many of a suite's tests ended which way.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tests {
    /// Ran and passed.
    pub passed: usize,
    /// Ran and failed.
    pub failed: usize,
    /// Marked `skip` or `todo`.
    pub skipped: usize,
}

/// Runs a library's suite; `None` is a missing file.
pub fn run(sandbox: &Sandbox, library: &str, source: Option<&str>) -> (Tests, Vec<Problem>) {
    let file = paths::suite(library);
    let results = source.ok_or_else(|| missing(library)).and_then(|source| {
        sandbox.run_suite(&file, source).map_err(|error| {
            Problem::refused(
                "suite",
                format!("the suite {file} failed to run: {}", super::describe::explain(&error)),
            )
            .maybe_hint(matches!(error, Error::Timeout { .. }).then(|| ENDLESS.into()))
        })
    });
    let results = match results {
        Ok(results) => results,
        Err(problem) => return (Tests::default(), vec![problem]),
    };
    let failures =
        results.iter().filter_map(|test| Some(failed(&file, &test.name, test.failure.as_ref()?)));
    let mut problems: Vec<Problem> = failures.collect();
    let skipped = results.iter().filter(|test| test.skipped && test.failure.is_none()).count();
    let tests =
        Tests { passed: results.len() - problems.len() - skipped, failed: problems.len(), skipped };
    problems.extend(tests.emptiness(library));
    (tests, problems)
}

fn failed(file: &str, name: &str, failure: &TestFailure) -> Problem {
    let line = failure.line.map(|line| format!(":{line}")).unwrap_or_default();
    let mut message =
        format!("test failed: {name}\nat {file}{line}\n{}", failure.message.trim_end());
    for (label, value) in [("expected:", &failure.expected), ("actual:  ", &failure.actual)] {
        message.extend(value.iter().map(|value| format!("\n{label} {value}")));
    }
    Problem::refused("suite", message)
}

/// The problem of a library that has no suite.
pub fn missing(library: &str) -> Problem {
    Problem::refused(
        "suite",
        format!("{library} has no regression suite: {} is missing", paths::suite(library)),
    )
    .hint("write one with `node:test` and `node:assert`")
}

impl Tests {
    /// The problem of a suite in which no test ran.
    pub fn emptiness(&self, library: &str) -> Option<Problem> {
        (self.passed + self.failed == 0).then(|| {
            Problem::refused(
                "suite",
                format!("the suite {} is empty: it ran no test", paths::suite(library)),
            )
            .hint("add at least one `test(…)` from `node:test`")
        })
    }
}

impl fmt::Display for Tests {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} passed", self.passed)?;
        let others = [(self.failed, "failed"), (self.skipped, "skipped")];
        others
            .iter()
            .filter(|(count, _)| *count > 0)
            .try_for_each(|(count, word)| write!(f, ", {count} {word}"))
    }
}

/// A suite that holds each module to the exports that it has now.
pub fn starter(snapshot: &Snapshot) -> String {
    let quote = |text: &str| Value::from(text);
    let mut suite = String::from(include_str!("starter.txt"));
    for (specifier, module) in &snapshot.modules {
        let title = quote(&format!("{specifier} keeps its exports"));
        suite += &format!(
            "\ntest({title}, () => {{\n  const library = require({});\n",
            quote(specifier)
        );
        suite += &format!("  assert.strictEqual(typeof library, {});\n", quote(&module.kind));
        // Underscored names are private by custom, and come and go between releases.
        for (name, kind) in
            module.exports.iter().filter(|(name, kind)| !name.starts_with('_') && *kind != "getter")
        {
            let is_word = name.starts_with(|c: char| c.is_ascii_alphabetic())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            let access = if is_word { format!(".{name}") } else { format!("[{}]", quote(name)) };
            suite += &format!("  assert.strictEqual(typeof library{access}, {});\n", quote(kind));
        }
        suite += "});\n";
    }
    suite
}
