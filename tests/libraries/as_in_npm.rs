//! Which version each way of writing a dependency gets.

use std::collections::BTreeMap;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::project::{Outcome, Project};

/// By the name that it is imported under, the `name@version` of every dependency of a library.
fn resolved(project: &Project, library: &str) -> BTreeMap<String, String> {
    let packages = project.lock().libraries.remove(library).unwrap().packages;
    let dependencies = packages.into_values().flat_map(|package| package.dependencies);
    dependencies.map(|(alias, (_, id))| (alias, id)).collect()
}

#[test]
fn tags_prereleases_and_bare_aliases() {
    let project = Project::new(&["top@1.0.0"]);
    project.publish_plain(&["tagged@1.0.0", "tagged@2.0.0-rc.1", "tagged@2.0.0-rc.2"]);
    project.registry.tag("tagged", "next", "2.0.0-rc.1");
    project.publish_plain(&["early@1.0.0-beta.1", "early@1.0.0-beta.2"]);
    project.registry.tag("early", "latest", "1.0.0-beta.1");
    project.publish_plain(&["stale@1.0.0", "stale@1.1.0", "stale@1.2.0"]);
    project.registry.tag("stale", "latest", "1.1.0");
    project.registry.deprecate("stale", "1.1.0", "broken");
    let dependencies = json!({
        "tagged": "next", "early": "*", "bare": "npm:early", "empty": "npm:early@",
        "stale": "^1", "named": "npm:stale@latest",
    });
    project.publish("top@1.0.0", "exports.a = 1;", json!({"dependencies": dependencies}));
    project.run("add top").ok();
    let expected = json!({
        "tagged": "tagged@2.0.0-rc.1", "early": "early@1.0.0-beta.1", "bare": "early@1.0.0-beta.1",
        "empty": "early@1.0.0-beta.1", "stale": "stale@1.2.0", "named": "stale@1.1.0",
    });
    assert_eq!(json!(resolved(&project, "top")), expected);
    project.run("check --offline").ok();
}

#[test]
fn the_apps_prerelease_bounds_a_dependency_that_admits_any_version() {
    let project = Project::new(&["top@1.0.0", "dep@1.0.0-rc.1"]);
    project.publish_plain(&["dep@1.0.0-rc.1", "dep@1.0.0"]);
    project.publish(
        "top@1.0.0",
        "exports.a = require('dep');",
        json!({"dependencies": {"dep": "*"}}),
    );
    project.run("add top").ok();
    assert_eq!(project.packages("top")[0], "dep@1.0.0-rc.1");
}

#[test]
fn an_optional_dependency_that_the_app_has_is_not_left_out() {
    let project = Project::new(&["top@1.0.0", "hidden@1.0.0"]);
    project.publish(
        "top@1.0.0",
        "exports.a = 1;",
        json!({"optionalDependencies": {"hidden": "1"}}),
    );
    project.refuses("add top", 1).says(&["hidden", "not found"]);
}

const VERSIONS: [&str; 8] =
    ["0.1.0", "1.0.0-rc.1", "1.0.0", "1.1.0", "1.2.0-rc.1", "1.2.0", "2.0.0-rc.1", "2.0.0"];
const SPECS: [&str; 20] = [
    "*",
    "",
    " * ",
    "x",
    "latest",
    "next",
    "v1-lts",
    "^1",
    "~1.1",
    "1.x",
    ">=1.1.0",
    "<2",
    "^1.0.0-rc.1",
    "0.1 || 2",
    "1.0.0 - 1.2",
    "v1.0.0",
    "=1.2.0",
    ">= 1",
    ">=0",
    "2.0.0-rc.1",
];

/// Publishes a package with random versions, tags and dependencies, and gives a line that asks for
/// it. Every package has one dependent, since npm's sharing of copies depends on its own layout.
fn publish_tree(
    project: &Project,
    random: &mut fastrand::Rng,
    name: &str,
    depth: u8,
) -> (String, Value) {
    let children =
        (0..depth).map(|n| publish_tree(project, random, &format!("{name}-{n}"), depth - 1));
    let dependencies = Value::from_iter(children.collect::<Vec<_>>());
    let mut versions = VERSIONS.to_vec();
    random.shuffle(&mut versions);
    versions.truncate(random.usize(1..=VERSIONS.len()));
    for version in &versions {
        // Optional, so that a spec which nothing matches is compared too, and fails neither side.
        let fields = json!({"optionalDependencies": dependencies});
        project.publish(&format!("{name}@{version}"), "exports.a = 1;", fields);
        if random.u8(..5) == 0 {
            project.registry.deprecate(name, version, "old");
        }
    }
    for tag in ["latest", "next", "v1-lts"] {
        project.registry.tag(name, tag, random.choice(&versions).unwrap());
    }
    let spec = random.choice(SPECS).unwrap();
    match random.u8(..6) {
        0 => (format!("as-{name}"), format!("npm:{name}").into()),
        1 => (format!("as-{name}"), format!("npm:{name}@{spec}").into()),
        _ => (name.to_owned(), spec.into()),
    }
}

#[test]
#[ignore = "needs npm"]
fn generated_trees_resolve_as_in_npm() {
    for seed in 0..3 {
        let (project, mut random) = (Project::new(&[]), fastrand::Rng::with_seed(seed));
        let lines = (0..30).map(|n| publish_tree(&project, &mut random, &format!("p{n}"), 2));
        let fields = json!({"optionalDependencies": Value::from_iter(lines)});
        project.publish("top@1.0.0", "exports.a = 1;", fields);
        project.run("add top --sandbox-only why").ok();

        project.write("npm/package.json", r#"{"dependencies": {"top": "1.0.0"}}"#);
        let mut npm = Command::new("npm");
        npm.args(["install", "--package-lock-only", "--no-audit", "--no-update-notifier"]);
        npm.args(["--registry", &project.registry.url()]).current_dir(project.root.join("npm"));
        npm.env_clear().env("HOME", &project.root);
        Outcome::of(npm.envs(std::env::var_os("PATH").map(|path| ("PATH", path)))).ok();
        let lock: Value = serde_json::from_str(&project.read("npm/package-lock.json")).unwrap();
        let installed = lock["packages"].as_object().unwrap().iter().filter_map(|(path, it)| {
            let alias = path.strip_prefix("node_modules/").filter(|alias| *alias != "top")?;
            let name = it["name"].as_str().unwrap_or(alias);
            Some((alias.to_owned(), format!("{name}@{}", it["version"].as_str()?)))
        });
        let (theirs, ours) = (BTreeMap::from_iter(installed), resolved(&project, "top"));
        assert!(theirs.len() > 60, "{theirs:?}");
        let aliases = theirs.keys().chain(ours.keys());
        let pairs = aliases.map(|alias| (theirs.get(alias), ours.get(alias)));
        let differing = Vec::from_iter(pairs.filter(|(theirs, ours)| theirs != ours));
        assert!(differing.is_empty(), "seed {seed}, npm's and ours: {differing:?}");
    }
}
