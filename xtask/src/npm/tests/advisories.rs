//! The bulk advisory request.

use std::collections::BTreeMap;

use loopback_registry::{Fault, HttpAnswer, LoopbackRegistry};
use serde_json::json;

use super::world::{TestWorld, assert_says, key, v};
use crate::model::package_id::PackageId;
use crate::npm::{Advisory, AuditedRelease, Client, NpmError};

/// The advisories that were found, by name; or the first failure.
fn ask(
    client: Client,
    releases: &[(&str, &str)],
) -> Result<BTreeMap<String, Vec<Advisory>>, NpmError> {
    let releases = releases.iter().map(|(name, version)| AuditedRelease {
        id: PackageId::new(name, &v(version)),
        fetched_as: name.to_string(),
    });
    let answers = client.advisories(&releases.collect(), None)?;
    let found = answers.advisories.into_iter().filter(|(_, found)| !found.is_empty());
    let found = found.map(|(id, found)| (id.name, found)).collect();
    answers.failures.into_iter().next().map_or(Ok(found), Err)
}

#[test]
fn applies_the_ranges_itself_prereleases_included() {
    let world = TestWorld::new();
    world.registry.advise("left", "GHSA-aaaa-aaaa-aaaa", "low", ">=1.0.0 <1.3.0", "Slow");
    world.registry.advise("left", "GHSA-bbbb-bbbb-bbbb", "critical", "<1.2.0", "Worse");
    world.registry.advise("left", "GHSA-cccc-cccc-cccc", "high", "<1.0.0", "Long mended");
    world.registry.advise("right", "GHSA-dddd-dddd-dddd", "high", ">2", "Not yet");
    let found = ask(world.online(), &[("left", "1.2.0-rc.1"), ("right", "1.0.0")]).unwrap();

    assert_eq!(found.keys().collect::<Vec<_>>(), ["left"]);
    let seen: Vec<_> =
        found["left"].iter().map(|it| format!("{} {} {}", it.id, it.severity, it.title)).collect();
    assert_eq!(seen, ["GHSA-bbbb-bbbb-bbbb critical Worse", "GHSA-aaaa-aaaa-aaaa low Slow"]);
    assert!(!found["left"][0].affects(&v("1.2.0")));
    assert_eq!(
        world.registry.requests()[0].body,
        br#"{"left":["1.2.0-rc.1"],"lodash":["4.17.4"],"minimist":["0.0.8"],"right":["1.0.0"]}"#
    );
}

#[test]
fn private_names_go_only_to_their_registry_which_must_answer() {
    let (world, private) = (TestWorld::new(), LoopbackRegistry::start());
    world.npmrc(&format!("@acme:registry={}\n{}:_authToken=t", private.url(), key(&private)));
    private.require_authorization("Bearer t");
    private.advise("@acme/tool", "GHSA-aaaa-aaaa-aaaa", "high", "*", "Bad");
    let asked = [("left", "1.0.0"), ("@acme/tool", "1.0.0")];

    assert_eq!(ask(world.online(), &asked).unwrap()["@acme/tool"].len(), 1);
    assert_eq!(
        world.registry.requests()[0].body,
        br#"{"left":["1.0.0"],"lodash":["4.17.4"],"minimist":["0.0.8"]}"#
    );
    private.fail("/bulk", 1, Fault::Status(404));
    let error = ask(world.online(), &asked).unwrap_err();
    assert_says(&error, &[private.url().trim_end_matches('/'), "security advisories", "404"]);
}

#[test]
fn could_not_ask_is_never_clean() {
    let asked = [("left", "1.0.0")];
    let bad_range = json!({"left": [{"id": 1, "vulnerable_versions": "some"}]}).to_string();
    let bodies = [
        "",
        "{}",
        r#"{"minimist": []}"#,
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
        assert!(!ask(world.online(), &asked).unwrap_err().is_refusal());
    }
    assert_matches!(ask(TestWorld::new().offline(), &asked), Err(NpmError::OfflineAudit));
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
        let found = ask(world.online(), &[("left", "2.0.0-rc.1")]).unwrap();
        assert_eq!(found.contains_key("left"), is_affected, "{range}");
    }
}
