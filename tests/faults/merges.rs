use serde_json::Value;

use crate::commands::{LOCK, two_libraries};
use crate::support::project::Project;

/// Merges two texts line by line, with a conflict wherever they differ.
fn conflicted(ours: &str, theirs: &str) -> String {
    let diff = similar::TextDiff::from_lines(ours, theirs);
    let [ours, theirs] = [ours, theirs].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let hunk = |op: &similar::DiffOp| {
        let (ours, theirs) = (ours[op.old_range()].concat(), theirs[op.new_range()].concat());
        match op {
            similar::DiffOp::Equal { .. } => ours,
            _ => format!(
                "<<<<<<< HEAD\n{ours}||||||| base\nold = 1\n=======\n{theirs}>>>>>>> other\n"
            ),
        }
    };
    diff.ops().iter().map(hunk).collect()
}

/// One branch upgraded `left` and the other `right`; `registry.toml` merged cleanly.
fn merged(project: &Project) -> String {
    let base = project.files();
    project.run("upgrade right").ok();
    let theirs = project.read(LOCK);
    project.restore(&base);
    project.run("upgrade left").ok();
    let ours = project.read(LOCK);
    project.run("upgrade right").ok();
    let expected = project.read(LOCK);
    project.write(LOCK, conflicted(&ours, &theirs));
    expected
}

#[test]
fn regen_mends_a_conflicted_lock() {
    let project = two_libraries();
    let expected = merged(&project);
    for command in ["check", "guardrail", "regen --locked", "upgrade left"] {
        project.refuses(command, 1).says(&["merge-conflict markers", "cargo vendored regen"]);
    }
    project.run("regen --offline").ok();
    assert_eq!(project.read(LOCK), expected);
}

#[test]
fn both_sides_hashes_hold() {
    let mut project = two_libraries();
    let expected = merged(&project);
    project.use_empty_cache();
    project.publish("right@2.0.0", "exports.version = 'swapped';", Value::Null);
    project.refuses("regen", 1).says(&["integrity check failed for right@2.0.0"]);

    project.write(LOCK, &expected);
    let hash =
        project.lock().libraries["right"].packages.values().next().unwrap().integrity.clone();
    let other = loopback_registry::integrity_of(b"other");
    project.write(LOCK, conflicted(&expected, &expected.replace(&hash, &other)));
    project.refuses("regen", 1).says(&["two different hashes for right@2.0.0"]);
}
