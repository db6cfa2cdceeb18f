//! Turns finds into tests for a library's suite.

use super::finds::Find;
use crate::model::problem::Problem;
use crate::pipeline::probe::{Assertion, Subject, verdicts};

/// The version whose answers the tests expect.
#[derive(Clone, Copy, PartialEq)]
pub enum Expecting {
    Before,
    After,
}

/// For each find, an assertion that passes on the expected version and fails on the other, if there
/// is one.
pub fn assertions(
    finds: &[Find],
    subjects: [&Subject; 2],
    expecting: Expecting,
) -> Result<Vec<Assertion>, Problem> {
    let side = expecting as usize;
    let mut chosen = Vec::new();
    for find in finds {
        for candidate in Assertion::candidates(&find.call, &find.replies[side]) {
            let passes = |side: usize| {
                verdicts(std::slice::from_ref(&candidate), &subjects[side].libraries)
                    .map(|it| it[0])
            };
            if passes(side)? && !passes(1 - side)? {
                chosen.push(candidate);
                break;
            }
        }
    }
    Ok(chosen)
}

/// The suite with a test for each assertion that it lacks, and how many those are. They stand in a
/// block, so that they need no name of the suite's and clash with none.
pub fn append(suite: &str, assertions: &[Assertion], title: &str) -> (String, usize) {
    let missing = assertions.iter().filter(|it| !suite.contains(&it.statement));
    let tests = Vec::from_iter(
        missing.enumerate().map(|(index, it)| it.as_test(&format!("{title} ({})", index + 1))),
    );
    let header = "const assert = require('node:assert');\nconst { test } = require('node:test');\n";
    let body = format!("{header}\n{}", tests.join("\n"));
    let indented = body.lines().map(|line| format!("  {line}").trim_end().to_owned() + "\n");
    (format!("{}\n\n{{\n{}}}\n", suite.trim_end(), String::from_iter(indented)), tests.len())
}
