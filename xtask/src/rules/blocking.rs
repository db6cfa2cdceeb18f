//! Which problems stop a change. Mending one library must not wait on another, so the problems of
//! libraries that the change does not concern are only warnings.

use std::collections::BTreeSet;

use crate::model::lock::Lock;
use crate::model::problem::Problem;

/// Problems, sorted by whether they stop a change.
#[derive(Default)]
pub struct ClassifiedProblems {
    pub blocking: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

impl ClassifiedProblems {
    /// Adds `problems`. Those about one of `concerned`, or about no library, block.
    pub fn and(mut self, problems: &[Problem], concerned: &BTreeSet<String>) -> Self {
        for problem in problems {
            let blocks = problem.library.as_ref().is_none_or(|name| concerned.contains(name));
            if blocks { &mut self.blocking } else { &mut self.warnings }.push(problem.clone());
        }
        self
    }
}

/// The libraries whose guardrail violations stop a change: `targets`, and any that gets other
/// tarballs.
pub fn held_to_guardrail(
    before: &Lock,
    after: &Lock,
    targets: &BTreeSet<String>,
) -> BTreeSet<String> {
    let moved = after.libraries.iter().filter(|(name, now)| {
        before.libraries.get(*name).is_none_or(|then| then.packages_sha256 != now.packages_sha256)
    });
    moved.map(|(name, _)| name).chain(targets).cloned().collect()
}
