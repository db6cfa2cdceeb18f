//! The bulk advisory request.

use std::collections::{BTreeMap, BTreeSet};

use loopback_registry::{Fault, HttpAnswer, LoopbackRegistry};
use nodejs_semver::Version;
use serde_json::json;

use super::world::{TestWorld, assert_says, key, v};
use crate::npm::error::NpmError;

fn question(packages: &[(&str, &str)]) -> BTreeMap<String, BTreeSet<Version>> {
    packages.iter().map(|(name, version)| (name.to_string(), [v(version)].into())).collect()
}

#[test]
fn applies_the_ranges_itself_prereleases_included() {
    let world = TestWorld::new();
    world.registry.advise("left", "GHSA-aaaa-aaaa-aaaa", "low", ">=1.0.0 <1.3.0", "Slow");
    world.registry.advise("left", "GHSA-bbbb-bbbb-bbbb", "critical", "<1.2.0", "Worse");
    world.registry.advise("left", "GHSA-cccc-cccc-cccc", "high", "<1.0.0", "Long mended");
    world.registry.advise("right", "GHSA-dddd-dddd-dddd", "high", ">2", "Not yet");
    let found = world
        .online()
        .advisories(&question(&[("left", "1.2.0-rc.1"), ("right", "1.0.0")]))
        .unwrap();

    assert_eq!(found.keys().collect::<Vec<_>>(), ["left"]);
    let seen: Vec<_> =
        found["left"].iter().map(|it| format!("{} {} {}", it.id, it.severity, it.title)).collect();
    assert_eq!(seen, ["GHSA-bbbb-bbbb-bbbb critical Worse", "GHSA-aaaa-aaaa-aaaa low Slow"]);
    assert!(!found["left"][0].affects(&v("1.2.0")));
    assert_eq!(world.registry.requests()[0].body, br#"{"left":["1.2.0-rc.1"],"right":["1.0.0"]}"#);
}

#[test]
fn private_names_go_only_to_their_registry_which_must_answer() {
    let (world, private) = (TestWorld::new(), LoopbackRegistry::start());
    world.npmrc(&format!("@acme:registry={}\n{}:_authToken=t", private.url(), key(&private)));
    private.require_authorization("Bearer t");
    private.advise("@acme/tool", "GHSA-aaaa-aaaa-aaaa", "high", "*", "Bad");
    let asked = question(&[("left", "1.0.0"), ("@acme/tool", "1.0.0")]);

    assert_eq!(world.online().advisories(&asked).unwrap()["@acme/tool"].len(), 1);
    assert_eq!(world.registry.requests()[0].body, br#"{"left":["1.0.0"]}"#);
    private.fail("/bulk", 1, Fault::Status(404));
    let error = world.online().advisories(&asked).unwrap_err();
    assert_says(&error, &[private.url().trim_end_matches('/'), "security advisories", "404"]);
}

#[test]
fn could_not_ask_is_never_clean() {
    let asked = question(&[("left", "1.0.0")]);
    let bad_range = json!({"left": [{"id": 1, "vulnerable_versions": "some"}]}).to_string();
    let bodies = [
        "",
        "[]",
        "null",
        "<html>",
        r#"{"error": "off"}"#,
        r#"{"errors": [{"status": 404}]}"#,
        &bad_range,
    ];
    let bodies = bodies.map(|body| Fault::Answer(HttpAnswer::ok(body)));
    for fault in [204, 401, 404, 405, 503].map(Fault::Status).into_iter().chain(bodies) {
        let world = TestWorld::new();
        world.registry.fail("/bulk", usize::MAX, fault);
        assert!(!world.online().advisories(&asked).unwrap_err().is_refusal());
    }
    assert_matches!(TestWorld::new().offline().advisories(&asked), Err(NpmError::OfflineAudit));
}

/// The expected values are those of npm's `semver` 7.8.5 with `includePrerelease`.
#[test]
fn a_prerelease_at_the_start_of_a_range_counts_as_in_npm() {
    for (range, is_affected) in [
        (">=2", true),
        (">1", true),
        ("2.x", true),
        ("1.0.0 || ~2.0", true),
        ("2.0.0 - 3.0.0", true),
        ("<2.0.0", true),
        (">= 2  <2.0.0-rc.5", true),
        (">=2.0.0 <3", false),
        (">=2.0.0-rc.2", false),
        ("2.0.0", false),
        ("1.x", false),
    ] {
        let world = TestWorld::new();
        world.registry.advise("left", "GHSA-aaaa-aaaa-aaaa", "low", range, "");
        let found = world.online().advisories(&question(&[("left", "2.0.0-rc.1")])).unwrap();
        assert_eq!(found.contains_key("left"), is_affected, "{range}");
    }
}
