//! Packuments and package.json, as registries and old packages really have them.

use std::thread;

use loopback_registry::{Fault, HttpAnswer, tarball};
use serde_json::{Value, json};

use super::world::{TestWorld, assert_says, paths, v};
use crate::npm::error::NpmError;
use crate::npm::package_json::PackageJson;

#[test]
fn gives_versions_tags_deprecations_and_times() {
    let world = TestWorld::new();
    let time = "2024-02-03T04:05:06Z".parse().ok();
    world.registry.publish("left", "2.0.0-rc.1", &[], json!({}));
    world.registry.tag("left", "next", "2.0.0-rc.1");
    world.registry.deprecate("left", "1.0.0", "use right");
    world.registry.set_published("left", "1.0.0", time);
    world.registry.set_published("left", "2.0.0-rc.1", None);

    let client = world.online();
    let packument = client.packument("left").unwrap();
    assert_eq!(packument.versions[&v("1.0.0")].deprecated.as_deref(), Some("use right"));
    assert_eq!(packument.dist_tags["latest"], v("1.0.0"));
    assert_eq!(packument.dist_tags["next"], v("2.0.0-rc.1"));
    assert_eq!(client.published("left", &v("1.0.0")).unwrap(), time);
    assert_eq!(client.published("left", &v("2.0.0-rc.1")).unwrap(), None);
    assert_eq!(paths(&world.registry), ["/left", "/left"]);
}

#[test]
fn threads_share_one_request() {
    let world = TestWorld::new();
    let client = world.online();
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| client.packument("left").unwrap());
        }
    });
    client.release("left", &v("1.0.0")).unwrap();
    assert_eq!(paths(&world.registry), ["/left"]);
}

#[test]
fn unknown_package_and_unknown_version_differ() {
    let world = TestWorld::new();
    let error = world.online().fetch("lfet", &v("1.0.0"), None).unwrap_err();
    assert_matches!(error, NpmError::UnknownPackage { .. });
    let error = world.online().fetch("left", &v("9.0.0"), None).unwrap_err();
    assert_matches!(error, NpmError::UnknownVersion { .. });
    assert_says(&error, &["`left` has no version 9.0.0", "the latest is 1.0.0"]);
}

#[test]
fn odd_versions_do_not_hide_the_others() {
    let world = TestWorld::new();
    let packument = json!({
        "dist-tags": {"latest": "0.3.0", "broken": "nope", "none": null},
        "time": {"created": "2011-01-01T00:00:00Z", "0.3.0": {"ts": 1}},
        "versions": {
            "0.1.0beta": {"dependencies": [], "deprecated": false, "dist": null},
            "0.2.0": {"dependencies": ["a", "@b/c@1"], "deprecated": true},
            "0.3.0": {"dependencies": {"a": null, "b": "1"}, "deprecated": "", "engines": []},
            "0.4.0": null,
            "latest": {},
        },
    });
    let gzipped = HttpAnswer::ok(tarball::gzip(packument.to_string().as_bytes()));
    world.registry.fail("/old", 1, Fault::Answer(gzipped.header("content-encoding", "gzip")));
    let packument = world.online().packument("old").unwrap();
    let versions = packument.versions.iter();
    let seen: Vec<_> =
        versions.map(|(v, it)| json!([v.to_string(), it.deprecated, it.dependencies])).collect();
    let expected = json!([
        ["0.1.0-beta", null, {}],
        ["0.2.0", "deprecated", {"a": "*", "@b/c": "1"}],
        ["0.3.0", null, {"b": "1"}],
    ]);
    assert_eq!(json!(seen), expected);
    assert_eq!(packument.dist_tags.keys().collect::<Vec<_>>(), ["latest"]);
}

#[test]
fn an_unpublished_package_has_no_versions_and_a_login_page_is_an_error() {
    let world = TestWorld::new();
    let answer = |body| {
        world.registry.fail("/gone", 1, Fault::Answer(HttpAnswer::ok(body)));
        world.online().packument("gone")
    };
    assert!(answer(r#"{"time": {"unpublished": {}}}"#).unwrap().versions.is_empty());
    for body in ["<html>Sign in</html>", r#"{"error": "no"}"#, ""] {
        assert_matches!(answer(body), Err(NpmError::BadAnswer(_)), "{body}");
    }
}

fn manifest(fields: Value, files: &[(&str, &str)]) -> PackageJson {
    let world = TestWorld::new();
    world.registry.publish("old", "1.0.0", files, fields);
    world.online().fetch("old", &v("1.0.0"), None).unwrap().unpack().unwrap().package_json
}

#[test]
fn reads_every_form_of_licence() {
    for (fields, expected) in [
        (json!({"license": "MIT"}), Some("MIT")),
        (json!({"license": {"type": "ISC", "url": ""}}), Some("ISC")),
        (json!({"licenses": [{"type": "MIT"}]}), Some("MIT")),
        (json!({"licenses": [{"type": "MIT"}, "Apache-2.0"]}), Some("(MIT OR Apache-2.0)")),
        (json!({"license": "", "licenses": []}), None),
    ] {
        assert_eq!(manifest(fields, &[]).license.as_deref(), expected);
    }
}

#[test]
fn reads_kinds_of_dependency_and_install_scripts() {
    let fields = json!({
        "version": "v1.0.0",
        "dependencies": {"a": "1", "b": "1"},
        "optionalDependencies": {"b": "2"},
        "peerDependencies": {"c": "3", "d": "4"},
        "peerDependenciesMeta": {"c": {"optional": true}, "d": {"optional": false}},
        "scripts": {"test": "t", "postinstall": "p", "blanket": {}},
    });
    let it = manifest(fields, &[("binding.gyp", "{}")]);
    assert_eq!(
        json!([it.dependencies, it.optional_dependencies, it.optional_peers]),
        json!([{"a": "1"}, {"b": "2"}, ["c"]])
    );
    assert_eq!(
        json!(it.install_scripts),
        json!({"install": "node-gyp rebuild", "postinstall": "p"})
    );
}
