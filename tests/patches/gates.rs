//! A patch stays inside its package, and cannot make it pass for another.

use serde_json::Value;

use super::{OWN, change, left_and_pad};
use crate::support::project::{Outcome, Project};

const MANIFEST: &str = "copy/package.json";

#[test]
fn a_patch_cannot_reach_outside_its_package() {
    let project = left_and_pad();
    let new_file = |path: &str| format!("--- /dev/null\n+++ {path}\n@@ -0,0 +1 @@\n+{{}}\n");
    let git = |headers: &str| format!("diff --git a/index.js b/index.js\n{headers}\n");
    let outside = "leads outside the package";
    for (text, says) in [
        (change("../pad/", "plain", "x"), outside),
        (new_file("b/lib/../../x.js"), outside),
        (new_file(&project.root.join("x.js").display().to_string()), outside),
        (new_file("\"b/..\\\\x.js\""), outside),
        (new_file("b/c:/x.js"), outside),
        (git("rename from index.js\nrename to ../index.js"), outside),
        (git("copy from ../pad/index.js\ncopy to x.js"), outside),
        (git("old mode 100644\nnew mode 120000"), "a link"),
        (new_file("b/INDEX.js"), "collide"),
        (new_file("b/index.js"), "has \"index.js\" already"),
        (new_file("b/node_modules/pad/package.json"), "changes which package"),
        (change("node_modules/pad/", "plain", "x"), "has no file"),
        (String::new(), "not a unified diff"),
    ] {
        project.write(OWN, text);
        project.refuses("regen", 1).says(&[OWN, says]);
    }
}

fn save_with(project: &Project, key: &str, value: Value) -> Outcome {
    project.run("patch left --dir copy").ok();
    project.set_key(MANIFEST, key, value);
    let outcome = project.run("patch left --dir copy --save");
    project.delete("copy");
    outcome
}

#[test]
fn package_json_cannot_fool_the_policy_the_guardrail_or_audit() {
    let project = left_and_pad();
    save_with(&project, "license", "GPL-3.0-only".into()).exits(1).says(&["name or licence"]);
    save_with(&project, "name", "other".into()).exits(1).says(&["name or licence"]);
    save_with(&project, "dependencies", serde_json::json!({"pad": "^2"}))
        .exits(1)
        .says(&["`overrides`"]);

    save_with(&project, "version", "9.0.0".into()).exits(1).says(&["changes the version"]);

    project.run("patch left --dir copy").ok();
    let (old, path) = (project.read(MANIFEST), "node_modules/left/package.json");
    let (new, end) = (old.replacen("1.0.0", "9.0.0", 1), "\n\\ No newline at end of file\n");
    let patch = format!("--- a/{path}\n+++ b/{path}\n@@ -1 +1 @@\n-{old}{end}+{new}{end}");
    project.write(&project.patch_app("app", "left@1.0.0", ""), patch);
    project.run("regen").ok();
    assert_eq!(project.packages("left"), ["left@1.0.0", "pad@1.0.0"]);
    project.registry.advise("left", "GHSA-2222-3333-4444", "high", "<2.0.0", "A hole");
    project.refuses("audit", 1).says(&["left@1.0.0 has the high advisory"]);
}

#[test]
fn exports_count_and_a_new_dependency_is_locked_within_the_guardrail() {
    let project = left_and_pad();
    project.publish_plain(&["extra@1.0.0", "extra@1.1.0", "extra@2.0.0"]);
    project.set_app(&["left@1.0.0", "extra@1.0.0"]);
    project.run("patch left --dir copy").ok();
    project.write("copy/main.js", "exports.answer = require('extra').version; exports.pad = {};");
    project.set_key(MANIFEST, "exports", "./main.js".into());
    project.set_key(MANIFEST, "dependencies", serde_json::json!({"extra": "^2"}));
    project.refuses("patch left --dir copy --save", 1).says(&["leaves out the app's 1.0.0"]);
    project.edit(MANIFEST, "^2", "^1");
    project.run("patch left --dir copy --save").ok();
    assert!(project.packages("left").contains(&"extra@1.0.0".into()));
    project.answers("answer", "1.0.0");
}
