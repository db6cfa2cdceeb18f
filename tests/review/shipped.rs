//! Packages inside a tarball.

use serde_json::{Value, json};

use super::{GHSA, assert_rows, left_and_pad};
use crate::commands::LOCK;
use crate::support::project::Project;

/// `outer` ships `named`, which it declares. Undeclared are `deep` inside that, `copied` outside any
/// `node_modules`, and `idle`, whose code is not bundled. All are at 1.5.0.
fn outer(app: &[&str], license_of_deep: Value) -> Project {
    let project = Project::new(app);
    let inner = |name, license| json!({"name": name, "version": "1.5.0", "license": license});
    let [named, copied, idle, example] =
        ["named", "copied", "@in/idle", "example"].map(|it| inner(it, json!("MIT")).to_string());
    let deep = inner("deep", license_of_deep).to_string();
    let files = [
        (
            "index.js",
            "exports.all = [require('named'), require('./lib/copy'), require('./hooks')];",
        ),
        ("node_modules/named/package.json", &named),
        ("node_modules/named/index.js", "exports.deep = require('alias');"),
        ("node_modules/named/node_modules/alias/package.json", &deep),
        ("node_modules/named/node_modules/alias/index.js", "exports.a = require('./cjs');"),
        ("node_modules/named/node_modules/alias/cjs/package.json", r#"{"type": "commonjs"}"#),
        ("node_modules/named/node_modules/alias/cjs/index.js", "exports.a = 1;"),
        ("lib/copy/package.json", &copied),
        ("lib/copy/index.js", "exports.a = 1;"),
        ("lib/node_modules/@in/idle/package.json", &idle),
        ("examples/package.json", &example),
        ("hooks/package.json", r#"{"name": "outer-hooks", "version": "0.1.0", "private": true}"#),
        ("hooks/index.js", "exports.a = 1;"),
    ];
    let manifest =
        json!({"license": "MIT", "dependencies": {"named": "^1"}, "bundleDependencies": ["named"]});
    project.registry.publish("outer", "1.0.0", &files, manifest);
    project
}

#[test]
fn the_guardrail_compares_them_with_the_app() {
    let project = outer(&["outer@2.0.0", "named@0.9.0", "deep@1.6.0"], json!("MIT"));
    project.run("add outer@1.0.0").ok();
    let rows = [
        "outer > named (inside outer@1.0.0) 1.5.0 - unbounded",
        "outer > deep (inside outer@1.0.0) 1.5.0 1.6.0 behind",
    ];
    assert_rows(&project.refuses("guardrail", 0), &rows);
    for name in ["named", "deep", "copied"] {
        project.set_app(&["outer@2.0.0", &format!("{name}@1.0.0")]);
        for command in ["guardrail", "check", "regen"] {
            let ahead = format!("outer bundles {name} 1.5.0, ahead of the app's 1.0.0");
            project.refuses(command, 1).says(&[&ahead, "ships inside outer@1.0.0"]);
        }
    }
    // An app with the same tarball has the same copies.
    project.set_app(&["outer@1.0.0", "deep@1.0.0"]);
    assert_rows(
        &project.refuses("guardrail", 0),
        &["outer > deep (inside outer@1.0.0) 1.5.0 1.5.0 equal"],
    );
}

#[test]
fn the_policy_holds_each_to_its_own_licence() {
    let project = outer(&["outer@1.0.0"], Value::Null);
    project.refuses("add outer", 1).says(&["deep@1.5.0 (inside outer@1.0.0) declares no licence"]);
    project.run("add outer --license NONE").ok();
    assert!(
        project
            .read("vendored/dist/outer.NOTICES.txt")
            .contains("copied@1.5.0 (MIT)\nshipped inside outer")
    );
}

#[test]
fn audit_and_sbom_list_them() {
    let project = outer(&["outer@1.0.0"], json!("ISC"));
    project.run("add outer").ok();
    project.refuses("audit", 0).prints(&["packages checked: 5"]);
    project.registry.advise("deep", GHSA, "high", "<2", "Slow");
    project.registry.advise("@in/idle", GHSA, "low", "<2", "Slow");
    let report = project.refuses("audit --format json", 1).says(&["inside outer@1.0.0"]).json();
    let facts = |index: usize| {
        json!(["package", "bundled", "shipped_in"].map(|key| &report["findings"][index][key]))
    };
    assert_eq!(facts(0), json!(["deep@1.5.0", true, "outer@1.0.0"]));
    assert_eq!(facts(1), json!(["@in/idle@1.5.0", false, "outer@1.0.0"]));

    let sbom = project.refuses("sbom", 0).json();
    let shipped = &sbom["components"].as_array().unwrap()[1..];
    let listed = Vec::from_iter(shipped.iter().map(|it| json!([it["purl"], it["scope"]])));
    let expected = json!([
        ["pkg:npm/copied@1.5.0", "required"],
        ["pkg:npm/%40in/idle@1.5.0", "excluded"],
        ["pkg:npm/named@1.5.0", "required"],
        ["pkg:npm/deep@1.5.0", "required"],
    ]);
    assert_eq!(json!(listed), expected);
    assert_eq!(shipped[3]["licenses"], json!([{"license": {"id": "ISC"}}]));
    let references = Vec::from_iter(shipped.iter().map(|it| &it["bom-ref"]));
    assert_eq!(sbom["dependencies"][1]["dependsOn"], json!(references));
}

#[test]
fn a_lock_that_does_not_list_them_is_not_one_that_ships_none() {
    let project = left_and_pad();
    let current = project.read(LOCK);
    project.edit(LOCK, "ships = []\n", "");
    for command in ["guardrail", "audit", "sbom"] {
        project.refuses(command, 2).says(&["which packages ship inside", "regen --update-engine"]);
    }
    project.refuses("check", 1);
    project.run("regen --update-engine").ok();
    assert_eq!(project.read(LOCK), current);
}
