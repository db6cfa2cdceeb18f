//! The first suite that `add` writes.

use crate::model::integrity::sha256;
use crate::model::snapshot::Snapshot;
use crate::pipeline::probe::{Assertion, Quoted, access};

const LAST_LINE: &str = "\n// `remove` deletes this file unless it was edited, which it tells by: ";

/// A suite that holds each module to the exports that it has now, followed by `more_tests`.
pub fn starter_suite(snapshot: &Snapshot, more_tests: &str) -> String {
    let mut suite = String::from(include_str!("starter.txt"));
    for (specifier, module) in &snapshot.modules {
        let check = |path: String, kind: &str| {
            format!("assert.strictEqual(typeof lib{path}, {});", Quoted(kind))
        };
        // Underscored names are private by custom, and come and go between releases.
        let public = module
            .exports
            .iter()
            .filter(|(name, kind)| !name.starts_with('_') && *kind != "getter");
        let mut checks = vec![check(String::new(), &module.kind)];
        checks.extend(public.map(|(name, kind)| check(access(name), kind)));
        let all = Assertion { module: specifier.clone(), statement: checks.join("\n  ") };
        suite += &format!("\n{}", all.as_test(&format!("{specifier} keeps its exports")));
    }
    with_digest(&(suite + more_tests))
}

/// Whether a suite is as `add` wrote it, and so holds nobody's work.
pub fn is_unedited(suite: &str) -> bool {
    suite.rsplit_once(LAST_LINE).is_some_and(|(tests, _)| with_digest(tests) == suite)
}

fn with_digest(tests: &str) -> String {
    format!("{tests}{LAST_LINE}{}\n", &sha256(tests)[..12])
}
