use loopback_registry::{Fault, HttpAnswer};
use serde_json::{Value, json};

use super::{GHSA, assert_rows, left_and_pad, publish_left};
use crate::support::project::{Outcome, Project};

fn finding(project: &Project) -> Value {
    project.refuses("audit --format json", 1).json()["findings"][0].take()
}

#[test]
fn asks_about_every_locked_package_and_checks_the_ranges_again() {
    let project = left_and_pad();
    project.registry.advise("left", GHSA, "high", ">=1.0.1", "Later versions only");
    project.refuses("audit", 0).prints(&["No known advisories (packages checked: 3)"]);
    let request = project.registry.requests().pop().unwrap();
    assert_eq!(request.path, "/-/npm/v1/security/advisories/bulk");
    let asked: Value = serde_json::from_slice(request.body.as_ref()).unwrap();
    let expected = json!({
        "left": ["1.0.0"], "pad": ["1.0.0"], "spare": ["1.0.0"],
        "lodash": ["4.17.4"], "minimist": ["0.0.8"],
    });
    assert_eq!(asked, expected);
}

#[test]
fn a_pin_that_lags_a_mended_app_gets_the_lowest_upgrade() {
    let project = left_and_pad();
    for version in ["1.1.0", "1.2.1-rc.1", "1.3.0", "2.0.0"] {
        publish_left(&project, version, "^1.0.0");
    }
    project.registry.advise("left", GHSA, "high", "<1.2.0", "Prototype pollution");
    let outcome = project.refuses("audit", 1).says(&[
        &format!("left@1.0.0 has the high advisory {GHSA}: Prototype pollution"),
        "it is in the bundle of left; the app: already safe (2.0.0)",
        "run `cargo vendored upgrade left@1.3.0`",
    ]);
    let row = format!("left left@1.0.0 {GHSA} high yes already safe (2.0.0) upgrade left@1.3.0 no");
    assert_rows(&outcome, &[&row]);
    project.run("upgrade left@1.3.0").ok();
    project.run("audit").ok();
}

#[test]
fn a_fix_ahead_of_the_app_is_not_offered() {
    let project = left_and_pad();
    publish_left(&project, "2.0.0", "^1.0.0");
    project.registry.advise("left", GHSA, "low", "<3.0.0", "Slow");
    assert_eq!(finding(&project)["fix"], json!({"status": "unreleased"}));
    publish_left(&project, "3.0.0", "^1.0.0");
    let found = finding(&project);
    assert_eq!(found["fix"], json!({"status": "blocked", "fixed_in": "3.0.0"}));
    assert_eq!(found["app_safe"], false);
}

#[test]
fn a_prerelease_within_the_range_is_vulnerable() {
    let project = Project::new(&["left@2.0.0"]);
    project.publish_plain(&["left@2.0.0-rc.1", "left@2.0.0"]);
    project.run("add left@2.0.0-rc.1").ok();
    project.registry.advise("left", GHSA, "low", ">=1.0.0 <2.0.0", "Slow");
    assert_eq!(finding(&project)["fix"]["version"], "2.0.0");
}

#[test]
fn the_command_given_for_a_dependency_mends_it() {
    for (safe, pin) in [("1.0.1", "1.0.0"), ("2.0.0", "1.5.0")] {
        let project = left_and_pad();
        project.publish_plain(&["pad@1.0.1", "pad@2.0.0"]);
        for (version, pad) in [("1.1.0", "^1.0.0"), ("1.5.0", "^2.0.0"), ("2.0.0", "^2.0.0")] {
            publish_left(&project, version, pad);
        }
        project.registry.advise("pad", GHSA, "moderate", &format!("<{safe}"), "Slow");
        let found = finding(&project);
        assert_eq!((&found["fix"]["fixed_in"], &found["app_safe"]), (&json!(safe), &Value::Null));
        let upgrade = format!("upgrade left@{pin} --deps");
        assert_eq!(found["fix"]["command"], format!("cargo vendored {upgrade}"));
        project.run(&upgrade).ok();
        project.run("audit").ok();
    }
}

#[test]
fn a_dependency_that_the_app_holds_back_is_blocked() {
    let project = left_and_pad();
    project.set_app(&["left@2.0.0", "pad@1.0.0"]);
    project.publish_plain(&["pad@1.0.1"]);
    project.registry.advise("pad", GHSA, "moderate", "<1.0.1", "Slow");
    project.refuses("audit", 1).says(&["vulnerable too (1.0.0)", "upgrade the app first"]);
}

#[test]
fn an_override_widens_the_search() {
    let project = left_and_pad();
    project.publish_plain(&["pad@2.0.0"]);
    project.registry.advise("pad", GHSA, "moderate", "<2.0.0", "Slow");
    assert_eq!(finding(&project)["fix"]["status"], "blocked");
    project.edit("registry.toml", "[libraries.left]", "[libraries.left]\noverrides.pad = '^2'");
    assert_eq!(finding(&project)["fix"]["version"], "1.0.0");
    assert_rows(
        &project.run("diff left@1.0.0").ok(),
        &["package moved pad 1.0.0 -> 2.0.0 (bundled)"],
    );
}

#[test]
fn a_package_that_is_only_fetched_is_told_apart() {
    let project = left_and_pad();
    project.publish_plain(&["left@2.0.0"]);
    project.registry.advise("spare", GHSA, "critical", "*", "Malware");
    assert_eq!(finding(&project)["bundled"], false);
    project.run("audit").says(&["not in the bundle", "left@2.0.0 --deps`, which drops spare"]);
}

#[test]
fn a_finding_stands_when_no_fix_can_be_looked_for() {
    let project = left_and_pad();
    project.registry.advise("left", GHSA, "high", "*", "Slow");
    project.registry.fail("/left", usize::MAX, Fault::Status(403));
    assert_eq!(finding(&project)["fix"]["status"], "unknown");
}

#[test]
fn an_audit_that_could_not_ask_exits_2() {
    let project = left_and_pad();
    let page = Fault::Answer(HttpAnswer::ok("<html>"));
    for fault in [Fault::Status(401), Fault::Status(404), Fault::Status(503), page] {
        project.registry.clear_faults();
        project.registry.fail("advisories", usize::MAX, fault);
        assert_eq!(project.refuses("audit", 2).says(&["could not audit"]).stdout, "");
    }
    let report = project.refuses("audit --format json", 2).json();
    assert_eq!((&report["ok"], report.get("findings")), (&json!(false), None));
}

#[test]
fn a_lock_of_other_pins_is_neither_audited_nor_listed() {
    let project = left_and_pad();
    project.edit("registry.toml", "\"1.0.0\"", "\"2.0.0\"");
    for command in ["audit", "sbom"] {
        assert_eq!(project.refuses(command, 2).says(&["does not have left 2.0.0"]).stdout, "");
    }
}

#[test]
fn github_gets_an_annotation_on_the_pin_and_a_summary() {
    let project = left_and_pad();
    project.registry.advise("pad", GHSA, "high", "*", "Slow");
    let line = project.read("registry.toml").lines().position(|line| line.contains("\"1.0.0\""));
    let mut command = project.command("audit --format github");
    let outcome = Outcome::of(command.env("GITHUB_STEP_SUMMARY", "summary.md")).exits(1);
    let line = line.unwrap() + 1;
    outcome.prints(&[&format!("::error file=registry.toml,line={line},title=advisory::pad@1.0.0")]);
    assert!(project.read("summary.md").contains(&format!("| {GHSA} | high | yes |")));
}

#[test]
fn no_cure_is_offered_that_upgrade_would_refuse() {
    let now = Some(jiff::Timestamp::now());
    let is_too_new = |project: &Project, upgrade: &str| {
        assert_eq!(finding(project)["fix"]["status"], "too-new");
        project.run("audit").says(&["not yet `min-age-days` old"]);
        project.edit("registry.toml", "[policy]", "[policy]\nmin-age-days = 0");
        assert_eq!(finding(project)["fix"]["command"], format!("cargo vendored {upgrade}"));
        project.run(upgrade).ok();
        project.run("audit").ok();
    };
    for (vulnerable, upgrade) in
        [("pad", "upgrade left@1.0.0 --deps"), ("left", "upgrade left@1.0.1")]
    {
        let project = left_and_pad();
        project.publish_plain(&["pad@1.0.1"]);
        project.registry.set_published("pad", "1.0.1", now);
        publish_left(&project, "1.0.1", "^1.0.1");
        project.registry.advise(vulnerable, GHSA, "high", "<1.0.1", "Slow");
        is_too_new(&project, upgrade);
    }

    let project = Project::new(&[]);
    project.publish_plain(&["own@1.0.0", "own@1.0.1"]);
    project.registry.set_published("own", "1.0.1", now);
    project.run("add own@1.0.0 --sandbox-only why").ok();
    project.registry.advise("own", GHSA, "high", "<1.0.1", "Slow");
    is_too_new(&project, "upgrade own@1.0.1");

    let project = left_and_pad();
    project.set_app(&["left@2.0.0", "pad@1.0.0"]);
    project.publish_plain(&["pad@2.0.0"]);
    project.registry.advise("pad", GHSA, "high", "<2.0.0", "Slow");
    project.edit("registry.toml", "[libraries.left]", "[libraries.left]\noverrides.pad = '^2'");
    assert_eq!(finding(&project)["fix"]["status"], "blocked");
}
