use serde_json::{Value, json};

use super::two_libraries;
use crate::support::project::Project;

/// A project with no lock, whose libraries are these lines under `[libraries]`.
fn pinned(libraries: &str, app: &[&str]) -> Project {
    let project = Project::empty();
    project.set_app(app);
    let head = "format = 1\napp.path = \"app\"\nbundler.esbuild = \"0.28.2\"\n[libraries]";
    project.write("registry.toml", format!("{head}\n{libraries}"));
    project
}

#[test]
fn all_violations_come_at_once_each_with_its_cure() {
    let libraries = r#"ahead.version = "1.10.0"
        behind.version = "1.0.0-rc.1"
        equal.version = "1.0.0"
        own = { version = "1.0.0", sandbox-only = "plugins only" }
        unknown.version = "1.0.0"
        used = { version = "1.0.0", sandbox-only = "no longer true" }"#;
    let project = pinned(libraries, &["ahead@1.9.0", "behind@1.0.0", "equal@1.0.0", "used@1.0.0"]);
    let outcome = project.refuses("guardrail", 1);
    insta::assert_snapshot!(outcome.stdout, @r"
    library  pinned      app    status
    ahead    1.10.0      1.9.0  ahead
    behind   1.0.0-rc.1  1.0.0  behind
    equal    1.0.0       1.0.0  equal
    own      1.0.0       -      sandbox-only
    unknown  1.0.0       -      unresolved
    used     1.0.0       1.0.0  unresolved
    ");
    outcome.says(&[
        "error: ahead 1.10.0 is ahead of the app's 1.9.0\n  --> registry.toml:5\n",
        "`cargo vendored upgrade ahead@1.9.0`",
        "error: the app has no version of unknown",
        "error: used is marked sandbox-only, but the app uses used 1.0.0",
    ]);
    let report = project.run("guardrail --format json").exits(1).json();
    let unknown =
        json!({"name": "unknown", "pinned": "1.0.0", "app": null, "status": "unresolved"});
    assert_eq!((&report["libraries"][4], &report["dependencies"]), (&unknown, &json!([])));
    assert_eq!(project.registry.requests().len(), 0);
}

#[test]
fn json_gives_nodes_answer_for_every_lockfile_fixture() {
    let project = Project::empty();
    let fixtures = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/app-lockfiles");
    let folders = std::fs::read_dir(fixtures).unwrap().map(|entry| entry.unwrap().path());
    let mut compared = 0;
    for folder in folders.filter(|folder| folder.is_dir()) {
        let case: Value =
            serde_json::from_slice(&std::fs::read(folder.join("case.json")).unwrap()).unwrap();
        let app = json!(folder.join(case["app"].as_str().unwrap()));
        for (name, expected) in case["expect"].as_object().unwrap() {
            let pin = format!("libraries.\"{name}\".version = \"0.0.0-0\"");
            project.write(
                "registry.toml",
                format!("format = 1\napp.path = {app}\nbundler.esbuild = \"0.28.2\"\n{pin}"),
            );
            let report =
                project.run("guardrail --format json").exits(expected.is_null().into()).json();
            assert_eq!(report["libraries"][0]["app"], *expected, "{name} in {folder:?}");
            compared += 1;
        }
    }
    assert!(compared >= 21);
}

#[test]
fn an_app_that_cannot_be_read_never_passes() {
    let project =
        pinned(r#"own = { version = "1.0.0", sandbox-only = "plugins only" }"#, &["own@1.0.0"]);
    project.delete("app/package-lock.json");
    project.refuses("guardrail", 1).prints(&["unresolved"]);
    project.delete("app");
    assert_eq!(project.refuses("guardrail --format json", 2).json()["libraries"], json!([]));
}

#[test]
fn the_rule_reaches_dependencies_and_upgrade_all_mends_every_violation() {
    let project = two_libraries();
    project.publish_plain(&["pad@1.1.0", "pad@1.2.0", "pad@2.0.0"]);
    project.set_app(&["left@2.0.0", "right@2.0.0", "pad@1.1.0"]);
    project.run("upgrade left@2 right@2 --deps").ok();
    assert_eq!(project.packages("left"), ["left@2.0.0", "pad@1.1.0"]);

    project.set_app(&["left@1.5.0", "right@1.0.0", "pad@1.0.0"]);
    let outcome = project.refuses("guardrail --format json", 1).says(&["upgrade left --deps"]);
    let pad = json!({"library": "left", "name": "pad", "pinned": "1.1.0", "app": "1.0.0", "status": "ahead"});
    assert_eq!(outcome.json()["dependencies"], json!([pad]));
    assert_eq!(outcome.json()["problems"].as_array().unwrap().len(), 3);
    project.run("upgrade --all").ok();
    assert_eq!(project.packages("left"), ["left@1.5.0", "pad@1.0.0"]);
    project.run("check").ok();

    // A version outside the range that `left` asks for bounds nothing.
    project.set_app(&["left@2.0.0", "right@1.0.0", "pad@2.0.0"]);
    project.run("upgrade left --deps").ok();
    assert_eq!(project.packages("left"), ["left@1.5.0", "pad@1.2.0"]);
}

#[test]
fn the_same_release_with_another_hash_fails_loudly() {
    let project = two_libraries();
    let lock_right_with = |integrity: &str| {
        let mut lock: Value = serde_json::from_str(&project.read("app/package-lock.json")).unwrap();
        lock["packages"]["node_modules/right"]["integrity"] = integrity.into();
        project.write("app/package-lock.json", lock.to_string());
    };
    let other = loopback_registry::integrity_of(b"other bytes");
    lock_right_with(&other);
    project.refuses("upgrade right", 1).says(&["right@2.0.0 with a different integrity", &other]);
    lock_right_with("sha1-2jmj7l5rSw0yVb/vlWAYkK/YBwk=");
    project.refuses("upgrade right", 1).says(&["right@2.0.0 with a different integrity", "sha1-"]);
    lock_right_with("");
    project.run("upgrade right").ok();
    lock_right_with(&other);
    project.refuses("guardrail", 1).says(&["different integrity"]);
}

#[test]
fn an_unbounded_dependency_must_be_three_days_old() {
    let project = Project::new(&["lib@1.0.0", "lib2@1.0.0"]);
    project.publish_plain(&["dep@1.0.0", "dep@1.1.0"]);
    project.registry.set_published("dep", "1.1.0", Some(jiff::Timestamp::now()));
    let source = "exports.dep = require('dep').version;";
    project.publish("lib@1.0.0", source, json!({"dependencies": {"dep": "^1.0.0"}}));
    project.publish("lib2@1.0.0", source, json!({"dependencies": {"dep": "^1.1.0"}}));
    project.run("add lib").ok();
    assert_eq!(project.packages("lib"), ["dep@1.0.0", "lib@1.0.0"]);
    project.refuses("add lib2", 1).says(&["dep 1.1.0", "min-age-days"]);

    let before = project.files();
    project.set_app(&["lib@1.0.0", "lib2@1.0.0", "dep@1.1.0"]);
    project.run("add lib2").ok();
    project.restore(&before);
    project.edit("registry.toml", "[policy]", "[policy]\nmin-age-days = 0");
    project.run("add lib2").ok();
}

#[test]
fn an_override_cannot_take_a_dependency_ahead_of_the_app() {
    let project = two_libraries();
    project.publish_plain(&["pad@0.5.0", "pad@2.0.0"]);
    project.run("guardrail").ok().prints(&["left > pad", "unbounded"]);
    project.edit("registry.toml", "[libraries.left]", "[libraries.left]\noverrides.pad = '^2'");
    project.run("regen").ok();
    let with_pads = |own: &str, nested: &str| {
        project.set_app(&["left@2.0.0", "right@2.0.0", &format!("pad@{own}")]);
        let copy = format!(r#""node_modules/right/node_modules/pad":{{"version":"{nested}"}},"#);
        let right = r#""node_modules/right":"#;
        project.edit("app/package-lock.json", right, &(copy + right));
    };
    for (own, nested) in [("1.0.0", "1.0.0"), ("1.0.0", "3.0.0"), ("0.5.0", "0.5.0")] {
        with_pads(own, nested);
        for command in ["guardrail", "check", "regen", "upgrade left --deps"] {
            let ahead = format!("pad 2.0.0, ahead of the app's {own}");
            project.refuses(command, 1).says(&[&ahead, "`overrides`"]);
        }
    }
    with_pads("1.0.0", "2.0.0");
    project.run("check").ok();
    with_pads("1.0.0", "0.1.0");
    project.edit("registry.toml", "'^2'", "'0.5'");
    project.run("regen").ok();
}

#[test]
fn a_sandbox_only_library_must_be_three_days_old() {
    let project = Project::new(&[]);
    project.publish_plain(&["own@1.0.0", "own@1.1.0", "fresh@1.0.0"]);
    for (name, version) in [("own", "1.1.0"), ("fresh", "1.0.0")] {
        project.registry.set_published(name, version, Some(jiff::Timestamp::now()));
    }
    for spec in ["fresh", "own@1.1.0", "own@latest", "own@^1.1"] {
        let add = format!("add {spec} --sandbox-only why");
        project.refuses(&add, 1).says(&["3 days old", "was published at", "min-age-days"]);
    }
    project.run("add own --sandbox-only why").ok().prints(&["Added own 1.0.0"]);
    project.refuses("upgrade --all", 0);
    project.refuses("upgrade own@1.1.0", 1);
    project.refuses("diff own@1.1.0", 0).says(&["warning: own 1.1.0 is not known"]);
    project.refuses("status", 0).prints(&["1.0.0           1.1.0"]);
    project.edit("registry.toml", "\"1.0.0\"", "\"1.1.0\"");
    project.refuses("regen", 1).says(&["3 days old"]);
    project.edit("registry.toml", "[policy]", "[policy]\nmin-age-days = 0");
    project.run("regen").ok();
    project.edit("registry.toml", "min-age-days = 0", "");
    project.refuses("check --offline", 0);
}

#[test]
fn a_registry_without_dates_is_named_as_the_cause() {
    let project = two_libraries();
    project.publish_plain(&["own@1.0.0", "pad@1.1.0"]);
    for (name, version) in [("own", "1.0.0"), ("pad", "1.0.0"), ("pad", "1.1.0")] {
        project.registry.set_published(name, version, None);
    }
    for command in
        ["add own --sandbox-only why", "add own@1.0.0 --sandbox-only why", "upgrade left --deps"]
    {
        project.refuses(command, 1).says(&["gives no publication dates", "min-age-days = 0"]);
    }
}

#[test]
fn a_dependency_that_lags_the_app_is_shown_and_upgraded() {
    let project = two_libraries();
    project.publish_plain(&["pad@1.1.0", "pad@1.2.0"]);
    project.refuses("upgrade left@1.0.0", 0);
    project.set_app(&["left@1.0.0", "right@1.0.0", "pad@1.1.0"]);
    insta::assert_snapshot!(project.refuses("status", 0).stdout, @r"
    library     pinned  app    newest allowed  newest  status
    left        1.0.0   1.0.0  1.0.0           3.0.0   equal
    left > pad  1.0.0   1.1.0  1.1.0           1.2.0   behind
    right       1.0.0   1.0.0  1.0.0           3.0.0   equal
    ");
    project.run("upgrade --all").ok();
    assert_eq!(project.packages("left"), ["left@1.0.0", "pad@1.1.0"]);
    // One that the app does not bound stays where it is.
    project.set_app(&["left@1.0.0", "right@1.0.0"]);
    project.refuses("upgrade --all", 0);
}

#[test]
fn dependencies_that_no_lock_shows_are_said_to_be_unchecked() {
    let project = Project::new(&["left@2.0.0"]);
    project.publish_plain(&["left@1.0.0"]);
    project.run("add left@1.0.0").ok();
    assert_eq!(project.refuses("guardrail", 0).stderr, "");
    project.edit("registry.toml", "\"1.0.0\"", "\"2.0.0\"");
    let warning = "warning: the dependencies of left 2.0.0 were not checked";
    project.refuses("guardrail", 0).says(&[warning]);
    project.delete(super::LOCK);
    project.refuses("guardrail", 0).says(&[warning]);
    assert_eq!(project.run("guardrail --format json").json()["warnings"][0]["library"], "left");
}
