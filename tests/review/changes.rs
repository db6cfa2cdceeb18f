use loopback_registry::Fault;
use serde_json::json;

use super::{assert_rows, left_and_pad, publish_left};
use crate::support::project::Project;

const THREE_CHANGES: [&str; 3] = [
    "exports removed   left: trim",
    "authority gained  fetch",
    "licence changed   left: MIT -> GPL-3.0-only",
];

/// The next version drops an export, starts to use `fetch` and changes its licence.
fn turning_package() -> Project {
    let project = Project::new(&["left@2.0.0"]);
    project.publish("left@1.0.0", "exports.pad = () => 1; exports.trim = () => 2;", json!({}));
    let next = "exports.pad = (url) => fetch(url);";
    project.publish("left@2.0.0", next, json!({"license": "GPL-3.0-only"}));
    project.run("add left@1.0.0").ok();
    project
}

#[test]
fn an_export_an_authority_and_a_licence_are_reported_and_the_upgrade_is_refused() {
    let project = turning_package();
    for (command, code) in
        [("diff left@2.0.0", 0), ("upgrade left --dry-run", 1), ("upgrade left", 1)]
    {
        let outcome = project.refuses(command, code).prints(&["left 1.0.0 -> 2.0.0"]);
        assert_rows(&outcome, &THREE_CHANGES);
        outcome.says(&["--accept fetch", "GPL-3.0-only, which the policy does not allow"]);
    }
}

#[test]
fn an_upgrade_that_goes_through_reports_against_the_old_snapshot() {
    let project = turning_package();
    project.set_suite("left", "assert.equal(typeof require('left').pad, 'function');");
    project.edit(
        "registry.toml",
        "[libraries.left]",
        "[libraries.left]\nlicenses = ['GPL-3.0-only']",
    );
    assert_rows(&project.run("upgrade left --accept fetch").ok(), &THREE_CHANGES);
    assert_rows(&project.run("diff left@1.0.0").ok(), &["authority dropped fetch"]);
}

#[test]
fn the_lock_is_the_baseline_when_the_pin_was_edited_and_the_snapshot_lost() {
    let project = turning_package();
    project.edit("registry.toml", "\"1.0.0\"", "\"2.0.0\"");
    project.delete("vendored/left/snapshot.toml");
    assert_rows(&project.refuses("diff left", 0), &THREE_CHANGES);
    assert_rows(&project.refuses("upgrade left", 1), &THREE_CHANGES);
}

#[test]
fn json_and_markdown_hold_the_changes_and_what_stops_them() {
    let project = turning_package();
    let report = project.run("diff left --format json").ok().json();
    let left = &report["libraries"][0];
    assert_eq!(report["ok"], false);
    assert_eq!(left["version"], json!({"before": "1.0.0", "after": "2.0.0"}));
    let removed = json!({"module": "left", "name": "trim", "before": "function", "after": null});
    assert_eq!(left["exports"], json!([removed]));
    assert_eq!(left["authority"]["globals"]["added"], json!(["fetch"]));
    assert_eq!(left["packages"][0]["after"]["license"], "GPL-3.0-only");
    assert_eq!(left["size"]["before"]["bundle"], project.read("vendored/dist/left.js").len());
    project.run("diff left --format markdown").ok().prints(&[
        "| authority gained | fetch |",
        "### What stops this upgrade",
        "- **license:**",
        "```diff\n--- left@1.0.0/index.js\n+++ left@2.0.0/index.js\n",
    ]);
}

#[test]
fn packages_deprecations_and_install_scripts() {
    let project = left_and_pad();
    project.publish_plain(&["pad@2.0.0"]);
    project.registry.deprecate("pad", "2.0.0", "use padStart");
    let scripts =
        json!({"license": "ISC", "scripts": {"postinstall": "node setup.js", "test": "x"}});
    project.publish("native@1.0.0", "", scripts);
    let source = "exports.pad = () => require('pad'); exports.run = (code) => new Function(code);
        exports.join = () => require('node:path');";
    project.publish("left@2.0.0", source, json!({"dependencies": {"pad": "^2", "native": "^1"}}));
    assert_rows(
        &project.refuses("diff left", 0),
        &[
            "package added       native 1.0.0 (ISC, only fetched)",
            "new install script  native postinstall (never run here): node setup.js",
            "package moved       pad 1.0.0 -> 2.0.0 (bundled)",
            "deprecated          pad: use padStart",
            "package removed     spare 1.0.0 (MIT, only fetched)",
            "exports added       left: join, run",
            "exports retyped     left: pad (object -> function)",
            "authority gained    module path, generates code",
        ],
    );
}

#[test]
fn a_package_that_enters_the_bundle_without_moving_is_reported() {
    let project = left_and_pad();
    let dependencies = json!({"dependencies": {"pad": "^1.0.0", "spare": "^1.0.0"}});
    project.publish("left@2.0.0", "exports.pad = require('spare');", dependencies);
    let outcome =
        project.run("diff left").ok().prints(&["--- /dev/null\n+++ spare@1.0.0/index.js"]);
    assert_rows(&outcome, &["package moved spare 1.0.0 (only fetched -> bundled)"]);
}

#[test]
fn a_deprecation_that_cannot_be_asked_about_is_unknown() {
    let project = left_and_pad();
    publish_left(&project, "2.0.0", "^1.0.0");
    let before = project.files();
    project.run("upgrade left").ok();
    // With the app's hash, the cache supplies the tarball and only the report needs the registry.
    let hash = project.lock().libraries["left"].packages.values().next().unwrap().integrity.clone();
    project.restore(&before);
    let locked = format!(r#""version":"2.0.0","integrity":"{hash}""#);
    project.edit("app/package-lock.json", r#""version":"2.0.0""#, &locked);
    project.registry.fail("left", usize::MAX, Fault::Status(403));
    project.run("diff left").ok().prints(&["deprecation unknown"]);
}

#[test]
fn diff_may_look_ahead_of_the_app() {
    let project = left_and_pad();
    publish_left(&project, "3.0.0", "^1.0.0");
    for spec in ["3.0.0", "latest"] {
        let outcome = project.refuses(&format!("diff left@{spec}"), 0);
        outcome
            .prints(&["left 1.0.0 -> 3.0.0"])
            .says(&["ahead of the app's 2.0.0", "would refuse"]);
    }
    project.refuses("diff lefts", 2).says(&["did you mean `left`?"]);
}

#[test]
fn no_change_is_said_to_be_none() {
    let outcome = left_and_pad().refuses("diff left@1.0.0", 0).prints(&["left stays at 1.0.0"]);
    let rows = ["packages unchanged", "exports unchanged", "authority gained none"];
    assert_rows(&outcome, &rows);
    assert_rows(&outcome, &["diff of bundled files 0 files, +0 -0 lines, 0 B"]);
}
