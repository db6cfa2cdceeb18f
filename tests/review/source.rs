use serde_json::{Value, json};

use crate::support::project::Project;

type Files<'a> = &'a [(&'a str, &'a str)];

fn two_versions(old: Files, new: Files) -> Project {
    let project = Project::new(&["left@2.0.0"]);
    for (version, files) in [("1.0.0", old), ("2.0.0", new)] {
        project.registry.publish("left", version, files, json!({"license": "MIT"}));
    }
    project.run("add left@1.0.0").ok();
    project
}

fn source(project: &Project) -> Value {
    project.run("diff left --format json").ok().json()["libraries"][0]["source"].take()
}

#[test]
fn only_files_that_reach_the_bundle_are_shown() {
    let index = ("index.js", "exports.a = require('./a');\n");
    let project = two_versions(
        &[index, ("a.js", "// a\nexports.n = 1;\n"), ("cli.js", "old\n")],
        &[index, ("a.js", "// a\nexports.n = 2;\n"), ("cli.js", "new\n"), ("README", "1\n2\n")],
    );
    let patch = "--- left@1.0.0/a.js\n+++ left@2.0.0/a.js\n@@ -1,2 +1,2 @@\n // a\n\
                 -exports.n = 1;\n+exports.n = 2;\n";
    let text = project.run("diff left").ok().stdout;
    assert!(text.ends_with(patch) && !text.contains("cli.js"), "{text}");
    let source = source(&project);
    let bundled = json!({"files": 1, "lines_added": 1, "lines_removed": 1, "bytes": patch.len()});
    assert_eq!(source["bundled"], bundled);
    // a.js, cli.js, README and package.json.
    let whole = ["files", "lines_added", "lines_removed"].map(|key| source["whole"][key].clone());
    assert_eq!(whole, [4, 5, 3]);
}

#[test]
fn a_moved_file_is_compared_with_its_nearest_namesake() {
    let index = |top, end| format!("require('./{top}/a/x.js'); require('./{top}/b/x.{end}');");
    let project = two_versions(
        &[
            ("index.js", &index("lib", "js")),
            ("lib/a/x.js", "a = 1;\n"),
            ("lib/b/x.js", "b = 1;\n"),
        ],
        &[
            ("index.js", &index("dist", "cjs")),
            ("dist/a/x.js", "a = 1;\n"),
            ("dist/b/x.cjs", "b = 2;\n"),
        ],
    );
    project.run("diff left").ok().prints(&[
        "--- left@1.0.0/lib/a/x.js\n+++ left@2.0.0/dist/a/x.js\n\n",
        "--- left@1.0.0/lib/b/x.js\n+++ left@2.0.0/dist/b/x.cjs\n@@ -1 +1 @@\n-b = 1;\n+b = 2;\n",
    ]);
}

#[test]
fn markdown_fits_a_pull_request_and_says_what_it_left_out() {
    let long = "exports.line = 'some text that makes this file long';\n".repeat(2000);
    let project = two_versions(
        &[("index.js", "exports.line = '';\n")],
        &[("index.js", "module.exports = require('./long');\n"), ("long.js", &long)],
    );
    let markdown = project.run("diff left --format markdown").ok();
    assert!(markdown.stdout.len() < 65_536);
    markdown.prints(&["+++ left@2.0.0/index.js", "1 of the 2 changed files"]);
    assert_eq!(source(&project)["bundled"]["lines_added"], 2001);
}
