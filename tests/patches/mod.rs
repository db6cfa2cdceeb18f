//! The app's patches and the team's own, through the real binary.

mod app;
mod gates;
mod managers;
mod newer;
mod own;
mod review;
mod upgrades;

use serde_json::{Value, json};

use crate::support::project::Project;

const OWN: &str = "vendored/patches/left@1.0.0.patch";
const GATES: [&str; 3] = ["guardrail", "check", "regen --locked"];

/// `left` 1.0.0, which bundles `pad` 1.0.0, and whose version the app has. In `left` 2.0.0 the
/// answer is further down, and 3.0.0 has another.
fn left_and_pad() -> Project {
    let project = Project::new(&["left@1.0.0"]);
    project.publish("pad@1.0.0", "exports.answer = 'plain';\n", Value::Null);
    for (version, above, answer) in
        [("1", "", "plain"), ("2", "// Two.\n", "plain"), ("3", "", "other")]
    {
        let source =
            format!("{above}exports.answer = '{answer}';\nexports.pad = require('pad');\n");
        project.publish(
            &format!("left@{version}.0.0"),
            &source,
            json!({"dependencies": {"pad": "^1"}}),
        );
    }
    project.run("add left").ok();
    project
}

/// A patch that changes the answer in the index.js of `folder`, which is empty or ends in `/`.
fn change(folder: &str, from: &str, to: &str) -> String {
    let [old, new] = ["a", "b"].map(|side| format!("{side}/{folder}index.js"));
    format!(
        "diff --git {old} {new}\n--- {old}\n+++ {new}\n@@ -1 +1 @@\n\
         -exports.answer = '{from}';\n+exports.answer = '{to}';\n"
    )
}

impl Project {
    /// Sets one key of a JSON file.
    fn set_key(&self, path: &str, key: &str, value: Value) {
        let mut json: Value = serde_json::from_str(&self.read(path)).unwrap();
        json[key] = value;
        self.write(path, json.to_string());
    }

    /// Has patch-package change the answer of `name@version` in the app in `folder`. Gives the file.
    fn patch_app(&self, folder: &str, id: &str, answer: &str) -> String {
        let (name, version) = id.split_once('@').unwrap();
        let file = format!("{folder}/patches/{name}+{version}.patch");
        self.write(&file, change(&format!("node_modules/{name}/"), "plain", answer));
        self.set_key(
            &format!("{folder}/package.json"),
            "scripts",
            json!({"postinstall": "patch-package"}),
        );
        file
    }

    /// Checks an expression in the sandbox, against the bytecode that the project has now.
    #[track_caller]
    fn answers(&self, expression: &str, expected: &str) {
        self.refuses("guardrail", 0);
        let (path, body) =
            ("vendored/left/regression.test.js", format!("require('left').{expression}"));
        let suite = self.read(path);
        self.set_suite("left", &format!("assert.strictEqual({body}, '{expected}');"));
        self.run("check").ok();
        self.write(path, suite);
    }

    /// Runs the command in a hint that holds `part`.
    #[track_caller]
    fn follow_hint(&self, stderr: &str, part: &str) {
        let command =
            stderr.split('`').find(|it| it.starts_with("cargo vendored ") && it.contains(part));
        let command = command.unwrap_or_else(|| panic!("no command with {part:?} in:\n{stderr}"));
        self.run(&command["cargo vendored ".len()..]).ok();
    }
}
