//! An upgrade never drops one of the team's patches in silence.

use serde_json::{Value, json};

use super::{OWN, change, left_and_pad};
use crate::support::project::Project;

const PAD: &str = "vendored/patches/pad@1.0.0.patch";

fn patched(file: &str) -> Project {
    let project = left_and_pad();
    project.set_app(&["left@4.0.0"]);
    project.write(file, change("", "plain", "patched"));
    project.run("regen").ok();
    project
}

#[test]
fn a_patch_that_fits_moves_with_the_pin() {
    let project = patched(OWN);
    let (text, before) = (project.read(OWN), project.files());
    project.refuses("upgrade left@2.0.0 --dry-run", 0).prints(&["patch carried"]);
    let moved = || {
        assert!(!project.root.join(OWN).exists());
        assert_eq!(project.read("vendored/patches/left@2.0.0.patch"), text);
        project.answers("answer", "patched");
    };
    project.run("upgrade left@2.0.0").ok();
    moved();

    project.restore(&before);
    project.edit("registry.toml", "version = \"1.0.0\"", "version = \"2.0.0\"");
    project
        .run("regen")
        .ok()
        .says(&["wrote vendored/patches/left@2.0.0.patch", &format!("deleted {OWN}")]);
    moved();
}

#[test]
fn one_that_does_not_stops_until_it_is_replaced_or_deleted() {
    let project = patched(OWN);
    let refusal = project
        .refuses("upgrade left@3.0.0", 1)
        .says(&[&format!("{OWN} no longer fits left@3.0.0")]);
    project.refuses("diff left@3.0.0", 0).says(&["no longer fits"]).prints(&["patch dropped"]);
    let before = project.files();
    project.follow_hint(&refusal.stderr, "patch left@3.0.0");
    project.edit("vendored/.edit/left@3.0.0/index.js", "other", "again");
    project.run("patch left@3.0.0 --save").ok();
    let locked = project.read(OWN);
    project.edit(OWN, "patched", "in no lock");
    project.refuses("upgrade left@3.0.0", 1).says(&["would be lost"]);
    project.write(OWN, locked);
    project.run("upgrade left@3.0.0").ok();
    project.answers("answer", "again");

    project.restore(&before);
    project.delete(OWN);
    project.run("upgrade left@3.0.0").ok().prints(&["patch dropped"]);
    project.answers("answer", "other");
}

#[test]
fn a_patched_dependency_cannot_just_leave() {
    let project = patched(PAD);
    project.publish("left@4.0.0", "exports.answer = 'alone';", Value::Null);
    project.refuses("upgrade left", 1).says(&[&format!("{PAD} would be lost")]);
}

#[test]
fn a_dependency_that_another_library_keeps_is_patched_in_both_releases() {
    let project = patched(PAD);
    project.publish(
        "right@1.0.0",
        "exports.pad = require('pad');",
        json!({"dependencies": {"pad": "1.0.0"}}),
    );
    project.run("add right --sandbox-only why").ok();
    project.set_suite("right", "assert.strictEqual(require('right').pad.answer, 'patched');");
    let before = project.files();
    project.publish("pad@1.1.0", "exports.answer = 'plain';\n", Value::Null);
    project.run("upgrade left --deps").ok();
    assert_eq!(project.read(PAD), project.read("vendored/patches/pad@1.1.0.patch"));
    project.answers("pad.answer", "patched");

    project.restore(&before);
    project.publish("pad@1.2.0", "exports.answer = 'mended';\n", Value::Null);
    let refusal = project.refuses("upgrade left --deps", 1);
    project.follow_hint(&refusal.stderr, "--skip");
    project.run("upgrade left --deps").ok();
    project.answers("pad.answer", "mended");
}
