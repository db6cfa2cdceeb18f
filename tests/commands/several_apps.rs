//! `[app] paths`.

use loopback_registry::{LoopbackRegistry, integrity_of};
use serde_json::{Value, json};

use crate::support::project::Project;

/// Apps in `web` and `cli` with these dependencies. `left` bundles `pad`.
fn two_apps(web: &[&str], cli: &[&str]) -> Project {
    let project = Project::empty();
    project.set_app_in("web", web);
    project.set_app_in("cli", cli);
    project.run("init --app web --app cli").ok();
    project.publish_plain(&["pad@1.0.0", "pad@1.1.0", "pad@1.2.0", "pad@2.0.0", "own@1.0.0"]);
    for id in ["left@1.0.0", "left@2.0.0", "left@3.0.0"] {
        project.publish(
            id,
            "exports.pad = require('pad');",
            json!({"dependencies": {"pad": "^1"}}),
        );
    }
    project
}

/// Gives an app a registry of its own, which the test's variable would override.
fn route_scope(project: &Project, app: &str, registry: &LoopbackRegistry) {
    project.write(&format!("{app}/.npmrc"), format!("@corp:registry={}", registry.url()));
}

#[test]
fn the_lowest_version_bounds_pins_and_dependencies() {
    let project = two_apps(&["left@3.0.0", "pad@1.0.0"], &["left@2.0.0", "pad@1.1.0"]);
    assert!(project.read("registry.toml").contains("[app]\npaths = [\"web\", \"cli\"] # no pin"));
    project.run("add left").ok().prints(&["Added left 2.0.0"]);
    insta::assert_snapshot!(project.refuses("guardrail", 0).stdout, @r"
    library     pinned  app          status
    left        2.0.0   2.0.0 (cli)  equal
    left > pad  1.0.0   1.0.0 (web)  equal
    ");
    let ahead = ["ahead of the app's 2.0.0 (cli)", "upgrade the app in cli first"];
    project.refuses("upgrade left@3.0.0", 1).says(&ahead);

    project.set_app_in("cli", &["left@3.0.0", "pad@1.1.0"]);
    project.set_app_in("web", &["left@3.0.0", "pad@1.2.0"]);
    project.refuses("status", 0).prints(&["1.1.0 (cli)  1.1.0"]);
    project.run("upgrade --all").ok();
    assert_eq!(project.packages("left"), ["left@3.0.0", "pad@1.1.0"]);

    project.set_app_in("web", &["left@1.0.0", "pad@1.0.0"]);
    let report = project.refuses("guardrail --format json", 1).json();
    let left = json!({"name": "left", "pinned": "3.0.0", "app": "1.0.0", "app_path": "web", "status": "ahead"});
    assert_eq!(report["libraries"], json!([left]));
    assert_eq!(report["dependencies"][0]["app_path"], "web");
    project.refuses("check", 1).says(&["left bundles pad 1.1.0, ahead of the app's 1.0.0 (web)"]);
}

#[test]
fn an_override_that_one_app_follows_is_still_bound_by_the_other() {
    let project = two_apps(&["left@1.0.0", "pad@2.0.0"], &["left@1.0.0", "pad@1.0.0"]);
    project.refuses("add left --override pad@2", 1).says(&["upgrade pad in the app in cli first"]);
}

#[test]
fn an_app_without_the_library_bounds_nothing_and_an_unknown_one_never_passes() {
    let project = two_apps(&[], &["left@2.0.0"]);
    project.refuses("add left --sandbox-only why", 1).says(&["the app in cli uses left 2.0.0"]);
    project.refuses("add own", 1);
    project.run("add own --sandbox-only why").ok();
    project.run("add left").ok().prints(&["Added left 2.0.0"]);

    let sound = project.files();
    for (file, text) in [
        ("web/package-lock.json", "<<<<<<< ours"),
        ("web/package.json", r#"{"dependencies": {"left": "1", "own": "1"}}"#),
    ] {
        project.write(file, text);
        let outcome = project.refuses("guardrail", 1);
        outcome.says(&["the app in web has no version of left", "web has no version of own"]);
        project.refuses("upgrade left@1.0.0", 1);
        project.restore(&sound);
    }
    project.delete("cli");
    project.refuses("guardrail", 2).says(&["cannot open the app's folder", "registry.toml:5"]);
}

#[test]
fn apps_may_have_different_package_managers() {
    let project = two_apps(&["left@3.0.0"], &["left@2.0.0"]);
    project.delete("cli/package-lock.json");
    project.write("cli/yarn.lock", "# yarn lockfile v1\n\nleft@2.0.0:\n  version \"2.0.0\"\n");
    project.run("add left").ok().prints(&["2.0.0 (cli)"]);
}

#[test]
fn an_app_that_locks_other_bytes_is_named() {
    let project = two_apps(&["own@1.0.0"], &["own@1.0.0"]);
    let ours =
        project.registry.publish("own", "1.0.0", &[("index.js", "")], json!({"license": "MIT"}));
    let lock_with = |app: &str, hash: &str| {
        let path = format!("{app}/package-lock.json");
        let mut lock: Value = serde_json::from_str(&project.read(&path)).unwrap();
        lock["packages"]["node_modules/own"]["integrity"] = hash.into();
        project.write(&path, lock.to_string());
    };
    lock_with("web", &ours);
    lock_with("cli", &integrity_of(b"other bytes"));
    project.refuses("add own", 1).says(&["the app in cli locks own@1.0.0 with a different"]);
    lock_with("cli", "sha1-2jmj7l5rSw0yVb/vlWAYkK/YBwk=");
    project.refuses("add own", 1).says(&["with a different integrity", "sha1-"]);
}

#[test]
fn a_package_comes_from_the_registry_of_the_app_that_has_it() {
    let project = two_apps(&[], &["@corp/lib@1.0.0"]);
    let private = LoopbackRegistry::start();
    route_scope(&project, "cli", &private);
    let needs = json!({"license": "MIT", "dependencies": {"@corp/dep": "1"}});
    private.publish("@corp/lib", "1.0.0", &[("index.js", "require('@corp/dep')")], needs);
    private.publish("@corp/dep", "1.0.0", &[("index.js", "")], json!({"license": "MIT"}));
    project.run("add @corp/lib").ok();
    for command in ["check", "status", "audit"] {
        project.run(command);
    }
    assert!(!project.registry.requests().iter().any(|request| request.path.contains("corp")));
    assert!(private.requests().iter().any(|request| request.path.contains("advisories")));
}

#[test]
fn registries_that_differ_must_serve_the_same_bytes() {
    let project = two_apps(&["@corp/lib@1.0.0"], &["@corp/lib@2.0.0"]);
    let [first, second] = [(); 2].map(|()| LoopbackRegistry::start());
    route_scope(&project, "web", &first);
    route_scope(&project, "cli", &second);
    let publish = |registry: &LoopbackRegistry, version: &str, source: &str| {
        registry.publish("@corp/lib", version, &[("index.js", source)], json!({"license": "MIT"}));
    };
    let differ = ["the apps do not all get the same @corp/lib@1.0.0", "cli uses"];
    publish(&first, "1.0.0", "exports.a = 1");
    publish(&second, "2.0.0", "exports.a = 2");
    project.refuses("add @corp/lib", 1).says(&differ);
    publish(&second, "1.0.0", "exports.a = 'other'");
    project.refuses("add @corp/lib", 1).says(&differ);
    publish(&second, "1.0.0", "exports.a = 1");
    project.run("add @corp/lib").ok();
    project.run("check").ok();
    publish(&second, "1.0.0", "exports.a = 'other'");
    project.refuses("check", 1).says(&["does not serve the locked @corp/lib@1.0.0"]);
}

#[test]
fn the_table_needs_exactly_one_key_and_one_app() {
    let project = Project::new(&[]);
    let sound = project.files();
    for (keys, cause) in [
        ("paths = []", "line 5: `paths` is empty"),
        ("path = 'app'\npaths = ['app']", "line 5: [app] has both `path` and `paths`"),
        ("", "[app] names no folder"),
    ] {
        project.edit("registry.toml", "path = \"app\"", keys);
        project.refuses("guardrail", 2).says(&[cause, "hint: "]);
        project.restore(&sound);
    }
    project.edit("registry.toml", "path = \"app\"", "paths = ['app']");
    project.run("guardrail").ok();
}
