//! Step 5: from a regression suite to its [`SuiteOutcome`].

mod node;
mod outcome;
mod sandboxed;
mod scope;
mod starter;

pub use node::{in_node, install};
pub use outcome::{SuiteOutcome, TestCounts};
pub use sandboxed::in_sandbox;
pub use scope::{DueSuites, SuiteScope, due_suites};
pub use starter::{is_unedited, starter_suite};
