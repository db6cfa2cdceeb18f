//! Whom `audit` asks, and what it makes of their replies.

use loopback_registry::{Fault, HttpAnswer, LoopbackRegistry, tarball};
use serde_json::{Value, json};

use super::{GHSA, left_and_pad};
use crate::support::project::Project;

fn answer_with(registry: &LoopbackRegistry, body: impl Into<Vec<u8>>) {
    registry.clear_faults();
    registry.fail("advisories", usize::MAX, Fault::Answer(HttpAnswer::ok(body)));
}

fn append(project: &Project, text: &str) {
    project.write("registry.toml", project.read("registry.toml") + "\n" + text);
}

/// Adds `@acme/tool`, which ships `secret`, from a registry of its own.
fn with_private(project: &Project) -> LoopbackRegistry {
    let private = LoopbackRegistry::start();
    let inner = ("node_modules/secret/package.json", r#"{"name": "secret", "version": "1.0.0"}"#);
    let files = [("index.js", "exports.a = 1;"), inner];
    private.publish("@acme/tool", "1.0.0", &files, json!({"license": "MIT"}));
    project.write(".npmrc", format!("@acme:registry={}", private.url()));
    project.run("add @acme/tool --sandbox-only why").ok();
    private
}

fn has_heard(registry: &LoopbackRegistry, name: &str) -> bool {
    let requests = registry.requests();
    requests
        .iter()
        .any(|it| it.path.contains(name) || String::from_utf8_lossy(&it.body).contains(name))
}

#[test]
fn a_mirror_that_knows_nothing_is_no_clean_bill() {
    let project = left_and_pad();
    answer_with(&project.registry, "{}");
    let outcome = project.refuses("audit", 2).says(&["knows no advisory", "[audit]"]);
    assert_eq!(outcome.stdout, "");
    answer_with(&project.registry, r#"{"left": [{"id": 7, "vulnerable_versions": "<1"}]}"#);
    assert_eq!(project.refuses("audit", 2).stdout, "");
}

#[test]
fn a_silent_registry_hides_no_finding_of_another() {
    let project = left_and_pad();
    let private = with_private(&project);
    project.registry.advise("pad", GHSA, "high", "*", "Public trouble");
    private.advise("@acme/tool", GHSA, "high", "*", "Private trouble");
    project.refuses("audit", 1).says(&["Public trouble", "Private trouble"]);
    for (silent, shown) in [(&private, "Public trouble"), (&project.registry, "Private trouble")] {
        for fault in [Fault::Status(404), Fault::Answer(HttpAnswer::ok("{}"))] {
            silent.fail("advisories", usize::MAX, fault);
            let outcome = project.refuses("audit --format json", 2);
            let report = outcome.says(&[shown, silent.url().trim_end_matches('/')]).json();
            assert_eq!(
                (&report["findings"][0]["title"], &report["complete"]),
                (&json!(shown), &json!(false))
            );
            silent.clear_faults();
        }
    }
    assert!(!has_heard(&project.registry, "acme") && !has_heard(&project.registry, "secret"));
}

#[test]
fn another_registry_hears_only_the_names_that_are_listed() {
    let (project, other) = (left_and_pad(), LoopbackRegistry::start());
    let private = with_private(&project);
    answer_with(&project.registry, "{}");
    append(&project, &format!("[audit]\nregistry = '{}'\n", other.url()));
    project.refuses("audit", 2).says(&["which `names` may be sent"]);
    append(&project, "names = ['*']");
    project.refuses("audit", 0).prints(&["packages checked: 5"]);
    assert!(has_heard(&other, "pad") && !has_heard(&other, "acme") && !has_heard(&other, "secret"));

    answer_with(&private, "{}");
    project.refuses("audit", 2);
    project.edit("registry.toml", "['*']", "['*', '@acme/*']");
    project.refuses("audit", 0);
    other.advise("secret", GHSA, "low", "*", "Slow");
    project.refuses("audit", 1);

    project.edit("registry.toml", "http://", "http://me:hunter2@");
    assert!(!project.refuses("audit", 2).says(&[".npmrc"]).stderr.contains("hunter2"));
}

#[test]
fn a_reply_may_be_gzipped_without_saying_so() {
    let project = left_and_pad();
    let reply = json!({"minimist": [{"id": 1}], "pad": [{"id": 2, "title": "Squeezed"}]});
    let gzipped = tarball::gzip(reply.to_string().as_bytes());
    answer_with(&project.registry, gzipped.clone());
    project.refuses("audit", 1).says(&["Squeezed"]);
    answer_with(&project.registry, &gzipped[..gzipped.len() - 9]);
    project.refuses("audit", 2);
}

#[test]
fn an_advisory_without_a_ghsa_id_can_be_waived_alone() {
    let project = left_and_pad();
    let advisories = json!([{"id": 1523}, {"id": "CVE-2020-1"}, {"title": "A"}, {"id": null}]);
    answer_with(&project.registry, json!({"minimist": [{"id": 1}], "pad": advisories}).to_string());
    let report = project.refuses("audit --format json", 1).json();
    let findings = report["findings"].as_array().unwrap();
    assert_eq!(findings.len(), 4);
    for finding in findings {
        project.refuses("audit", 1);
        let id = if finding["id"] == "1523" { &Value::from(1523) } else { &finding["id"] };
        let rest = "library = 'left'\nreason = 'Bounded'\nexpires = 2999-01-31";
        append(&project, &format!("[[waivers]]\nid = {id}\n{rest}"));
    }
    assert_eq!(project.refuses("audit", 0).stderr, "");
}
