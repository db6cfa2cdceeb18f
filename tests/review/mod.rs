//! `diff`, the report of `upgrade`, `audit`, `sbom` and the workflow of `init --ci`.

mod audit;
mod audit_registries;
mod base;
mod behaviour;
mod changes;
mod inert;
mod jobs;
mod notices;
mod sbom;
mod shipped;
mod source;
mod waivers;
mod workflow;

use serde_json::json;

use crate::support::project::{Outcome, Project};

const GHSA: &str = "GHSA-2222-3333-4444";

/// `left` 1.0.0, which bundles `pad` 1.0.0 and only fetches `spare`. The app has `left` 2.0.0.
fn left_and_pad() -> Project {
    let project = Project::new(&["left@2.0.0"]);
    project.publish_plain(&["pad@1.0.0", "spare@1.0.0"]);
    publish_left(&project, "1.0.0", "^1.0.0");
    project.run("add left@1.0.0").ok();
    project
}

fn publish_left(project: &Project, version: &str, pad: &str) {
    let dependencies = json!({"dependencies": {"pad": pad, "spare": "^1.0.0"}});
    project.publish(&format!("left@{version}"), "exports.pad = require('pad');", dependencies);
}

/// Each row must be a whole line of a table, whatever the widths of its columns.
#[track_caller]
pub fn assert_rows(outcome: &Outcome, rows: &[&str]) {
    let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    for row in rows {
        let found = outcome.stdout.lines().any(|line| words(line) == words(row));
        assert!(found, "no row {row:?} in:\n{}", outcome.stdout);
    }
}
