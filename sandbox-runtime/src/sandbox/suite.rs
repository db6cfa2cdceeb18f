//! Single scripts that run against a whole registry, which is how `cargo vendored` tests one.

use sandbox_protocol::{BUILTIN_MODULES, Grants};
use sandbox_registry::Registry;
use serde::Deserialize;

use crate::plugin::Plugin;

/// One test of a suite.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[non_exhaustive]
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
#[non_exhaustive]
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

/// A script that may require every built-in module and library.
pub(super) fn trusted_script(file_name: &str, source: &str, registry: &Registry) -> Plugin {
    let modules = BUILTIN_MODULES.iter().copied().chain(["test"]).chain(registry.modules());
    let grants = Grants { modules: modules.map(String::from).collect(), ..Grants::default() };
    Plugin::script(file_name, source, grants)
}
