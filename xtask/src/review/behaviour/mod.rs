//! What a change does to a library's answers, found by calling both versions side by side.

mod against_node;
mod causes;
mod contrast;
mod finds;
mod new_tests;
mod pair;
mod recording;
mod search;
mod shrink;

use serde::Serialize;

use crate::model::problem::Problem;
use crate::pipeline::Progress;
use crate::pipeline::probe::{Assertion, Subject};
use finds::Find;
pub use new_tests::{Expecting, append};
pub use recording::Recording;

/// The shape of `behaviour` in `--format json`.
#[derive(Default, Serialize)]
pub struct Behaviour {
    /// The different calls that both versions were given: 0 for the same bytecode.
    pub calls: usize,
    pub differences: Vec<Difference>,
    /// Why it could not be probed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unprobed: Option<String>,
    /// If they were asked for, the title of the new tests and their assertions.
    #[serde(skip)]
    pub tests: Option<(String, Vec<Assertion>)>,
}

#[derive(Serialize)]
pub struct Difference {
    pub module: String,
    /// One expression over `lib`, which is `require(module)`. It may give a promise.
    pub call: String,
    pub before: String,
    pub after: String,
}

impl Behaviour {
    /// `suite` is the text of the library's regression suite, whose calls are examples too.
    pub fn between(
        old: &Subject,
        new: &Subject,
        suite: Option<&str>,
        tests: Option<Expecting>,
        progress: &dyn Progress,
    ) -> Result<Self, Problem> {
        let (calls, finds) = search::search(old, new, suite, progress)?;
        let tests = tests.map(|expecting| {
            let version = &[old, new][expecting as usize].library().version;
            let title = format!("{} answers as {version} did", new.library().name);
            new_tests::assertions(&finds, [old, new], expecting)
                .map(|assertions| (title, assertions))
        });
        let differences = finds.iter().map(Difference::of).collect();
        Ok(Self { calls, differences, unprobed: None, tests: tests.transpose()? })
    }

    /// Probing only advises, so what stops it is a part of the report, and no failure.
    pub fn unprobed(why: &str) -> Self {
        Self { unprobed: Some(why.to_owned()), ..Self::default() }
    }
}

impl Difference {
    fn of(Find { call, replies: [before, after], .. }: &Find) -> Self {
        let (module, call) = (call.module().to_owned(), call.to_string());
        Self { module, call, before: before.answer.to_string(), after: after.answer.to_string() }
    }
}
