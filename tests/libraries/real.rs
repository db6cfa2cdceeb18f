//! Popular libraries, from the real registry. Each probe's expected answer is Node's.

use serde::Deserialize;
use serde_json::Value;

use crate::support::project::{Outcome, Project};

#[derive(Deserialize)]
struct Case {
    package: String,
    version: String,
    module: String,
    /// The body of an async function.
    probe: String,
    expect: String,
    #[serde(default)]
    dynamic_code: bool,
}

#[test]
fn lodash_es_stays_strict() {
    let project = Project::new(&["lodash-es@4.17.21"]);
    project.mirror("lodash-es@4.17.21");
    project.set_suite(
        "lodash-es",
        "const _ = require('lodash-es');\n\
        assert.throws(() => _.assign(Object.freeze({ a: 1 }), { a: 2 }), TypeError);\n\
        const type = _.once(function () { 'use strict'; return typeof this; }).call('text');\n\
        assert.strictEqual(type, 'string');",
    );
    project.run("add lodash-es --dynamic-code --no-behaviour").ok();
}

#[test]
fn parse_entities_gets_the_build_that_needs_no_dom() {
    let project = Project::new(&["parse-entities@2.0.0"]);
    for id in [
        "parse-entities@2.0.0",
        "character-entities@1.2.4",
        "character-entities-legacy@1.1.4",
        "character-reference-invalid@1.1.4",
        "is-alphabetical@1.0.4",
        "is-alphanumerical@1.0.4",
        "is-decimal@1.0.4",
        "is-hexadecimal@1.0.4",
    ] {
        project.mirror(id);
    }
    project.set_suite(
        "parse-entities",
        "assert.strictEqual(require('parse-entities')('salt &amp; pepper'), 'salt & pepper');",
    );
    project.run("add parse-entities").ok();
}

#[test]
#[ignore = "downloads every library; run with --ignored"]
fn popular_libraries_give_nodes_answers_in_the_sandbox() {
    let cases: Vec<Case> =
        serde_json::from_str(include_str!("../fixtures/libraries.json")).unwrap();
    let project = Project::new(&[]);
    let run = |arguments: &str| {
        let mut command = project.command(arguments);
        Outcome::of(command.env_clear().envs(std::env::vars_os()))
    };
    let mut failures = Vec::new();
    for Case { package, version, module, probe, expect, dynamic_code } in &cases {
        let flag = if *dynamic_code { "--dynamic-code" } else { "" };
        let mut outcome = run(&format!(
            "add {package}@{version} --module {module} --sandbox-only probe --no-behaviour {flag}"
        ));
        if outcome.code == 0 {
            let expect = Value::from(expect.as_str());
            project.set_suite(
                package,
                &format!("assert.strictEqual(await (async () => {{\n{probe}\n}})(), {expect});"),
            );
            outcome = run(&format!("test {package}"));
        }
        if outcome.code != 0 {
            failures.push(format!("{package}:\n{}", outcome.stderr));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    run("check --offline").ok();
    run("test --node").ok();
}
