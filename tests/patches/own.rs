//! The team's own patches, and the command that makes them.

use serde_json::json;

use super::{GATES, OWN, change, left_and_pad};
use crate::commands::LOCK;
use crate::support::lock::sha256;

const COPY: &str = "vendored/.edit/left@1.0.0";

#[test]
fn an_edited_copy_becomes_a_patch_that_git_applies_too() {
    let project = left_and_pad();
    project.commit();
    project.refuses("patch left --save", 2).says(&["holds no copy"]);
    assert_eq!(project.run("patch left").ok().stdout.trim(), COPY);
    assert_eq!(project.git("status --porcelain").ok().stdout, "");
    project.refuses("patch left --save", 1).says(&["no difference"]);
    project.edit(&format!("{COPY}/index.js"), "'plain'", "require('./lib/new file')");
    project.write(&format!("{COPY}/lib/new file.js"), "module.exports = 'edited';");
    project.write(&format!("{COPY}/node_modules/litter.js"), "");
    project.refuses("patch left", 1).says(&["is not empty"]);
    project.run("patch left --save").ok().prints(&[OWN]);
    assert!(!project.root.join("vendored/.edit").exists());
    assert!(project.read(LOCK).contains(&sha256(project.read(OWN))));
    project.answers("answer", "edited");

    // A second copy starts from the patch, and notes above the patch stay.
    project.write(OWN, format!("Why we need this.\n{}", project.read(OWN)));
    project.run("patch left --dir copy").ok();
    project.git(&format!("apply --check --reverse --directory copy {OWN}")).ok();
    project.edit("copy/lib/new file.js", "edited", "twice");
    project.run("patch left --dir copy --save").ok();
    assert!(project.read(OWN).starts_with("Why we need this.\ndiff --git"));
    project.answers("answer", "twice");
}

#[test]
fn a_failing_suite_or_new_authority_writes_nothing_and_keeps_the_copy() {
    let project = left_and_pad();
    project.set_suite("left", "assert.strictEqual(require('left').answer, 'plain');");
    project.run("patch left").ok();
    project.edit(&format!("{COPY}/index.js"), "'plain'", "require('crypto') && 'other'");
    project.refuses("patch left --save --accept crypto", 1).says(&["regression.test.js"]);
    project.edit(&format!("{COPY}/index.js"), "other", "plain");
    let refusal = project.refuses("patch left --save", 1);
    project.follow_hint(&refusal.stderr, "--accept");
    project.refuses("check", 0);
}

#[test]
fn a_copy_from_before_the_apps_patch_cannot_undo_it() {
    let project = left_and_pad();
    project.run("patch left").ok();
    project.patch_app("app", "left@1.0.0", "the app");
    project.refuses("patch left --save", 1).says(&["as the app now patches it"]);
    project.delete(COPY);
    project.run("patch left").ok();
    project.edit(&format!("{COPY}/index.js"), "the app", "both");
    project.run("patch left --save").ok();
    project.answers("answer", "both");
}

#[test]
fn a_scope_is_a_folder_and_a_library_may_be_called_patches() {
    let project = left_and_pad();
    project.publish("@acme/pad@1.0.0", "exports.answer = 'plain';\n", json!({}));
    project.publish(
        "patches@1.0.0",
        "module.exports = require('@acme/pad');",
        json!({"dependencies": {"@acme/pad": "1"}}),
    );
    project.run("add patches --sandbox-only why").ok();
    project.write(OWN, change("", "plain", "left"));
    project.write("vendored/patches/@acme/pad@1.0.0.patch", change("", "plain", "scoped"));
    project.set_suite("patches", "assert.strictEqual(require('patches').answer, 'scoped');");
    project.run("regen").ok();
    project.answers("answer", "left");

    let removal = project.run("remove patches").ok().says(&["pad@1.0.0.patch patches nothing"]);
    assert!(!removal.stderr.contains(OWN));
    project.delete("vendored/patches/@acme");
    project.answers("answer", "left");
}

#[test]
fn a_patch_that_reaches_no_package_fails_every_gate() {
    let project = left_and_pad();
    for (name, says) in [
        ("left@1.0.1.patch", "rename it to vendored/patches/left@1.0.0.patch"),
        ("lift@1.0.0.patch", "no library has lift@1.0.0"),
        ("left+1.0.0.patch", "is not named for a release"),
        ("left@1.0.0.diff", "is not named for a release"),
        ("left@v1.0.0.patch", "is not named for a release"),
    ] {
        project.write(&format!("vendored/patches/{name}"), change("", "plain", "lost"));
        for gate in GATES {
            project.refuses(gate, 1).says(&[name, says]);
        }
        project.delete("vendored/patches");
    }
}

#[test]
fn the_package_must_be_one_release() {
    let project = left_and_pad();
    project.refuses("patch nothing", 2).says(&["no library has the package nothing"]);
    project.refuses("patch left@^1", 2).says(&["`cargo vendored patch left@1.0.0`"]);
}
