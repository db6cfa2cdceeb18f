//! Runs a suite in the sandbox.

use sandbox_runtime::{Error, Sandbox, TestFailure};

use super::outcome::{ENDLESS, MEND_SUITE, SuiteOutcome, TestCounts, missing_suite};
use crate::model::code::ProblemCode;
use crate::model::paths;
use crate::model::problem::Problem;
use crate::pipeline::engine;

/// Runs a library's suite, whose `source` is `None` if the file is missing.
pub fn in_sandbox(sandbox: &Sandbox, library: &str, source: Option<&str>) -> SuiteOutcome {
    let Some(source) = source else { return SuiteOutcome::unfinished(missing_suite(library)) };
    let file = paths::suite(library);
    let results = match sandbox.run_suite(&file, source) {
        Ok(results) => results,
        Err(error) => {
            let message = format!("the suite {file} failed to run: {}", engine::explain(&error));
            let hint = if matches!(error, Error::Timeout { .. }) { ENDLESS } else { MEND_SUITE };
            let failed = Problem::refused(ProblemCode::Suite, message).hint(hint);
            return SuiteOutcome::unfinished(engine::unavailable(&error).unwrap_or(failed));
        }
    };
    let failures =
        results.iter().filter_map(|test| Some(failed(&file, &test.name, test.failure.as_ref()?)));
    let problems: Vec<Problem> = failures.collect();
    let skipped = results.iter().filter(|test| test.skipped && test.failure.is_none()).count();
    let counts = TestCounts {
        passed: results.len() - problems.len() - skipped,
        failed: problems.len(),
        skipped,
    };
    SuiteOutcome::finished(library, counts, problems)
}

fn failed(file: &str, name: &str, failure: &TestFailure) -> Problem {
    let line = failure.line.map(|line| format!(":{line}")).unwrap_or_default();
    let mut message =
        format!("test failed: {name}\nat {file}{line}\n{}", failure.message.trim_end());
    for (label, value) in [("expected:", &failure.expected), ("actual:  ", &failure.actual)] {
        message.extend(value.iter().map(|value| format!("\n{label} {value}")));
    }
    Problem::refused(ProblemCode::Suite, message).hint(MEND_SUITE)
}
