//! The app patches a later release than plugins get.

use serde_json::Value;

use super::{GATES, OWN, change, left_and_pad};
use crate::support::project::Project;

const STOP: &str =
    "the app patches left@2.0.0 with patches/left+2.0.0.patch, and plugins get left@1.0.0";

fn app_ahead() -> Project {
    let project = left_and_pad();
    project.set_app(&["left@2.0.0"]);
    project.patch_app("app", "left@2.0.0", "patched");
    project
}

#[test]
fn every_gate_stops_and_each_choice_in_the_hint_works() {
    let project = app_ahead();
    for gate in GATES.iter().chain(&["regen"]) {
        project.refuses(gate, 1).says(&[STOP]);
    }
    let (stderr, before) = (project.run("guardrail").stderr, project.files());
    for (choice, answer) in [("upgrade", "patched"), ("--port", "patched"), ("--skip", "plain")] {
        project.restore(&before);
        project.follow_hint(&stderr, choice);
        project.answers("answer", answer);
    }
}

#[test]
fn a_decision_keeps_its_reason_and_holds_for_that_patch_alone() {
    let project = app_ahead();
    project.refuses("patch left --skip patches/left+2.0.0.patch", 2).says(&["--reason"]);
    project
        .refuses("patch left --skip wrong --reason why", 2)
        .says(&["its patches are patches/left+2.0.0.patch"]);
    project.run("patch left --skip app/patches/left+2.0.0.patch --reason unaffected").ok();
    assert!(project.read("registry.toml").ends_with("reason = \"unaffected\"\n"));
    project.refuses("guardrail", 0);
    project.patch_app("app", "left@2.0.0", "edited");
    project.refuses("guardrail", 1).says(&[STOP]);

    project.patch_app("app", "left@2.0.0", "patched");
    project.run("upgrade left").ok().says(&["is skipped for left@1.0.0, which no library has"]);
    project.answers("answer", "patched");
}

#[test]
fn an_own_patch_decides_only_if_it_makes_the_same_change() {
    let project = app_ahead();
    project.write(OWN, change("", "plain", "unrelated"));
    project.refuses("regen", 1).says(&[STOP]);
    project.write(OWN, change("", "plain", "patched"));
    project.run("regen").ok();
    project.answers("answer", "patched");

    // The app's patch takes the place of its port.
    project.run("upgrade left").ok().prints(&["the app's patches/left+2.0.0.patch"]);
    assert!(!project.root.join("vendored/patches").exists());
    project.answers("answer", "patched");
}

#[test]
fn a_dependency_stops_too() {
    let project = left_and_pad();
    project.publish("pad@1.1.0", "exports.answer = 'plain';\n", Value::Null);
    project.set_app(&["left@1.0.0", "pad@1.1.0"]);
    project.patch_app("app", "pad@1.1.0", "patched");
    let refusal =
        project.refuses("guardrail", 1).says(&["plugins get pad@1.0.0 without that patch"]);
    project.follow_hint(&refusal.stderr, "upgrade");
    project.answers("pad.answer", "patched");
}

#[test]
fn the_choices_work_before_the_library_is_added() {
    let project = app_ahead();
    project.run("remove left").ok();
    let (refusal, before) = (project.refuses("add left@1.0.0", 1).says(&[STOP]), project.files());
    for (choice, answer) in [("--port", "patched"), ("--skip", "plain")] {
        project.restore(&before);
        project.follow_hint(&refusal.stderr, choice);
        project.run("add left@1.0.0").ok();
        project.answers("answer", answer);
    }
}
