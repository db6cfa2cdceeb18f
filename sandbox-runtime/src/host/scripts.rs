//! Running single scripts against a whole registry, which is how `cargo vendored` tests one.

use serde::Deserialize;
use serde_json::Value;

use super::Role;
use super::calls::from_json;
use crate::{BUILTIN_MODULES, Error, Grants, Plugin, Sandbox};

/// One test of a suite.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct TestResult {
    /// Its name, after those of the suites around it.
    pub name: String,
    /// Whether it was skipped.
    pub skipped: bool,
    /// Why it failed, if it did.
    pub failure: Option<TestFailure>,
}

/// Why a test failed.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct TestFailure {
    /// The error's message.
    pub message: String,
    /// What an assertion expected.
    pub expected: Option<String>,
    /// What it got.
    pub actual: Option<String>,
    /// The line of the suite.
    pub line: Option<u32>,
}

impl Sandbox {
    /// Runs a `node:test` file, which may require every built-in module and library.
    pub fn run_suite(&self, file_name: &str, source: &str) -> Result<Vec<TestResult>, Error> {
        from_json(
            self.scope(&self.script(file_name, source), Role::Call)
                .call("suite", vec![file_name.into()])?,
        )
    }

    /// Runs a CommonJS script with the same modules as a suite, and gives its awaited
    /// `module.exports` as JSON.
    pub fn evaluate(&self, file_name: &str, source: &str) -> Result<Value, Error> {
        from_json(self.scope(&self.script(file_name, source), Role::Call).call("evaluate", vec![])?)
    }

    fn script(&self, file_name: &str, source: &str) -> Plugin {
        let modules =
            BUILTIN_MODULES.iter().copied().chain(["test"]).chain(self.registry().modules());
        Plugin::script(
            file_name,
            source,
            Grants { modules: modules.map(String::from).collect(), ..Grants::default() },
        )
    }
}
