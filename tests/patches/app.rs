//! The app's patches of the very releases that plugins get.

use serde_json::json;

use super::{GATES, OWN, change, left_and_pad};
use crate::commands::LOCK;

#[test]
fn no_gate_stays_green_when_the_app_adds_edits_or_drops_a_patch() {
    let project = left_and_pad();
    for (answer, what) in [("first", "is new"), ("second", "was edited"), ("plain", "was dropped")]
    {
        let file = project.patch_app("app", "left@1.0.0", answer);
        if answer == "plain" {
            project.delete(&file);
        }
        for gate in GATES {
            project.refuses(gate, 1).says(&[&format!("the app's patches/left+1.0.0.patch {what}")]);
        }
        project.run("regen").ok();
        project.answers("answer", answer);
    }
}

#[test]
fn bytecode_in_dist_is_not_reused_once_a_patch_changes() {
    let project = left_and_pad();
    project.patch_app("app", "left@1.0.0", "the app");
    project.write("vendored/patches/pad@1.0.0.patch", change("", "plain", "ours"));
    project.run("regen").ok();
    let edits = [
        ("app/patches/left+1.0.0.patch", "the app", "answer"),
        ("vendored/patches/pad@1.0.0.patch", "ours", "pad.answer"),
    ];
    for (file, answer, expression) in edits {
        project.edit(file, answer, "edited");
        project.set_suite(
            "left",
            &format!("assert.strictEqual(require('left').{expression}, 'edited');"),
        );
        project.run("test").ok();
        project.run("regen").ok();
    }
}

#[test]
fn a_checkout_on_windows_changes_nothing() {
    let project = left_and_pad();
    let file = project.patch_app("app", "left@1.0.0", "the app");
    project.write(OWN, change("", "the app", "ours on top"));
    project.run("regen").ok();
    for file in [&*file, OWN] {
        project.write(file, format!("\u{feff}{}", project.read(file).replace('\n', "\r\n")));
    }
    project.answers("answer", "ours on top");
}

#[test]
fn a_patch_that_does_not_apply_stops_until_it_is_skipped() {
    let project = left_and_pad();
    let file = project.patch_app("app", "left@1.0.0", "patched");
    project.edit(&file, "'plain'", "'never there'");
    let refusal =
        project.refuses("regen", 1).says(&["the hunk for line 1 of \"index.js\" does not match"]);
    project.follow_hint(&refusal.stderr, "--skip");
    project.answers("answer", "plain");
}

#[test]
fn a_lockfile_that_cannot_be_read_never_takes_a_patch_out() {
    let project = left_and_pad();
    project.publish_plain(&["other@1.0.0"]);
    project.run("add other --sandbox-only why").ok();
    project.patch_app("app", "left@1.0.0", "patched");
    project.run("regen").ok();
    project.write("app/package-lock.json", "<<<<<<< ours\n");
    project.refuses("remove other", 2).says(&["could not check the app's patch of left@1.0.0"]);
}

#[test]
fn a_broken_patch_of_another_package_stops_nothing() {
    let project = left_and_pad();
    project.set_app(&["left@1.0.0", "other@1.0.0"]);
    let file = project.patch_app("app", "other@1.0.0", "");
    project.write(&file, "no patch");
    project.set_key("app/package.json", "patchedDependencies", json!({"other": "missing.patch"}));
    project.answers("answer", "plain");
    project.write(&file, change("node_modules/left/", "plain", "by the way"));
    project.refuses("guardrail", 2).says(&["other+1.0.0.patch also changes left"]);
}

#[test]
fn patch_package_counts_if_a_script_runs_it() {
    let project = left_and_pad();
    project.patch_app("app", "left@1.0.0", "patched");
    project.write("app/setup.sh", "#!/bin/sh\nset -e # stop early\nnpx patch-package\n");
    project.write("app/other.js", "// Unlike patch-package, this does nothing.\n");
    let is_applied = |scripts| {
        project.set_key("app/package.json", "scripts", scripts);
        let outcome = project.run("guardrail");
        assert!(outcome.stderr.contains(["is not applied", "is new"][outcome.code as usize]));
        outcome.code == 1
    };
    for command in [
        "husky;npx --yes patch-package@8 --error-on-fail||true",
        "cross-env A=1 ./node_modules/.bin/patch-package",
        "if [ -z \"$CI\" ]; then (patch-package); fi",
        "sh -c 'cd patches && patch-package'",
        "./setup.sh",
        "cd ../vendored && ./setup.sh; cd ../app && ./setup.sh",
    ] {
        assert!(is_applied(json!({"postinstall": command})), "{command}");
    }
    for command in ["run-s 'fix:*'", "yarn fix:packages", "concurrently npm:fix:packages"] {
        assert!(is_applied(json!({"postinstall": command, "fix:packages": "patch-package"})));
    }
    for command in [
        "echo patch-package",
        "patch-package --reverse",
        "patch-package --patch-dir elsewhere",
        "cd ../vendored && patch-package",
        "node other.js",
        "npm run postinstall",
    ] {
        assert!(!is_applied(json!({"postinstall": command})), "{command}");
    }
}

#[test]
fn apps_that_share_a_registry_must_agree() {
    let project = left_and_pad();
    project.set_app_in("web", &["left@1.0.0"]);
    project.edit("registry.toml", "path = \"app\"", "paths = [\"app\", \"web\"]");
    project.patch_app("app", "left@1.0.0", "patched");
    let lines =
        ["the app in app has it with patches/left+1.0.0.patch", "the app in web has it unpatched"];
    let refusal = project.refuses("regen", 1).says(&lines);
    let before = project.files();
    project.follow_hint(&refusal.stderr, "--skip");
    project.answers("answer", "plain");
    project.run("patch left --port patches/left+1.0.0.patch").ok();
    project.answers("answer", "patched");

    project.restore(&before);
    let file = project.patch_app("web", "left@1.0.0", "patched");
    project.edit(&file, "--- a", "index 1111111..2222222 100644\n--- a");
    project.run("regen").ok();
    project.answers("answer", "patched");
    assert_eq!(project.read(LOCK).matches("from = \"app\"").count(), 1);
}

#[test]
fn a_package_inside_a_tarball_is_patched_there() {
    let project = left_and_pad();
    let files = [
        ("index.js", "module.exports = require('inner');"),
        ("node_modules/inner/index.js", "exports.answer = 'plain';\n"),
        (
            "node_modules/inner/package.json",
            r#"{"name": "inner", "version": "1.0.0", "license": "MIT"}"#,
        ),
    ];
    project.registry.publish("left", "4.0.0", &files, json!({"license": "MIT"}));
    project.set_app(&["left@4.0.0"]);
    let inner = r#""packages":{"node_modules/left/node_modules/inner":{"version":"1.0.0","inBundle":true},"#;
    project.edit("app/package-lock.json", r#""packages":{"#, inner);
    project.set_key("app/package.json", "scripts", json!({"postinstall": "patch-package"}));
    let patch = change("node_modules/left/node_modules/inner/", "plain", "patched");
    project.write("app/patches/left++inner+1.0.0.patch", patch);
    project.set_suite("left", "assert.strictEqual(require('left').answer, 'patched');");
    project.run("upgrade left").ok();
}

#[test]
fn the_project_around_the_app_patches_what_it_supplies() {
    let project = left_and_pad();
    project.set_app_in("app/inner", &[]);
    project.edit("registry.toml", "path = \"app\"", "path = \"app/inner\"");
    project.patch_app("app", "left@1.0.0", "from outside");
    project.run("regen").ok();
    project.answers("answer", "from outside");
}

#[test]
fn another_workspace_can_run_patch_package_at_the_root() {
    let project = left_and_pad();
    project.patch_app("app", "left@1.0.0", "patched");
    project.set_key("app/package.json", "scripts", json!({}));
    project.write(
        "app/mobile/package.json",
        r#"{"scripts": {"postinstall": "cd .. && patch-package"}}"#,
    );
    project.refuses("guardrail", 0).says(&["is not applied"]);
    project.edit("app/package-lock.json", r#""packages":{"#, r#""packages":{"mobile":{},"#);
    project.refuses("guardrail", 1).says(&["left+1.0.0.patch is new"]);
}
