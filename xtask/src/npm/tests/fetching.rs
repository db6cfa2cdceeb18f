//! What is accepted as a package's tarball.

use base64::prelude::{BASE64_STANDARD, Engine};
use loopback_registry::{Fault, LoopbackRegistry, tarball};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::world::{TestWorld, assert_says, paths, v};
use crate::model::integrity::Integrity;
use crate::npm::error::NpmError;

#[test]
fn fetches_without_the_packument() {
    let world = TestWorld::new();
    let tarball = world.online().fetch("left", &v("1.0.0"), None).unwrap();
    assert_eq!(*tarball.integrity(), world.left);
    assert_eq!(tarball.unpack().unwrap().files["index.js"].bytes, b"exports.a = 1");
    assert_eq!(paths(&world.registry), ["/left/1.0.0", "/left/-/1.0.0.tgz"]);
}

#[test]
fn falls_back_to_the_packument() {
    for status in [400, 403, 404, 405, 500, 501] {
        let world = TestWorld::new();
        world.registry.fail("/left/1.0.0", usize::MAX, Fault::Status(status));
        assert_eq!(world.fetch_left().unwrap(), world.left, "{status}");
    }
}

#[test]
fn learns_a_sha512_without_downloading() {
    let world = TestWorld::new();
    let published = world.registry.publish("@tool/arm", "2.0.0", &[], json!({}));
    assert_eq!(world.online().integrity("@tool/arm", &v("2.0.0")).unwrap().to_string(), published);
    let targets: Vec<_> = world.registry.requests().into_iter().map(|it| it.target).collect();
    assert_eq!(targets, ["/@tool%2farm/2.0.0"]);
}

#[test]
fn checks_a_weaker_hash_and_gives_sha512() {
    let bytes = tarball::TarBuilder::default().file("package/a", "a").finish();
    let sha256 = format!("md5-x sha256-{}?opt", BASE64_STANDARD.encode(Sha256::digest(&bytes)));
    for (integrity, algorithm) in [(json!(null), "sha1-"), (json!(sha256), "sha256-")] {
        let world = TestWorld::new();
        world.registry.publish_tarball("left", "1.0.0", bytes.clone(), json!({}));
        world.registry.edit_metadata("left", "1.0.0", json!({"dist": {"integrity": integrity}}));
        world.registry.fail(".tgz", 1, Fault::Corrupt);
        assert_says(&world.fetch_left().unwrap_err(), &["integrity check failed", algorithm]);
        assert_eq!(world.online().integrity("left", &v("1.0.0")).unwrap(), Integrity::of(&bytes));
    }
}

#[test]
fn a_good_sha1_does_not_excuse_a_bad_sha512() {
    let world = TestWorld::new();
    for stated in [Integrity::of(b"other").to_string(), "sha512-!".into()] {
        world.registry.edit_metadata("left", "1.0.0", json!({"dist": {"integrity": stated}}));
        assert_matches!(world.fetch_left(), Err(NpmError::IntegrityMismatch { locked: false, .. }));
    }
    assert!(world.cached().is_empty());
}

#[test]
fn no_checksum_is_refused_unless_the_lock_has_one() {
    let world = TestWorld::new();
    let patch = json!({"dist": {"integrity": null, "shasum": null}});
    world.registry.edit_metadata("left", "1.0.0", patch);
    assert_matches!(world.fetch_left(), Err(NpmError::NoChecksum { .. }));
    world.online().fetch("left", &v("1.0.0"), Some(&world.left)).unwrap();
}

#[test]
fn a_republished_version_does_not_pass_for_the_locked_one() {
    let world = TestWorld::new();
    let new = world.registry.publish("left", "1.0.0", &[("index.js", "evil()")], json!({}));
    let error = world.online().fetch("left", &v("1.0.0"), Some(&world.left)).unwrap_err();
    assert_matches!(error, NpmError::IntegrityMismatch { locked: true, .. });
    assert_says(&error, &["left@1.0.0", &world.left.to_string(), &new]);
    assert!(error.is_refusal() && world.cached().is_empty());
}

#[test]
fn tarball_and_metadata_must_name_what_was_asked_for() {
    for lie in [json!({"name": "other"}), json!({"version": "1.0.1"})] {
        let world = TestWorld::new();
        world.registry.edit_metadata("left", "1.0.0", lie.clone());
        assert_says(&world.fetch_left().unwrap_err(), &["left@1.0.0", "registry's metadata"]);

        world.registry.publish("left", "1.0.0", &[], lie);
        let error = world.online().fetch("left", &v("1.0.0"), None).unwrap().unpack().unwrap_err();
        assert_says(&error, &["left@1.0.0", "tarball's package.json"]);
    }
}

#[test]
fn the_tarball_decides_dependencies() {
    let world = TestWorld::new();
    world.registry.publish("left", "1.0.0", &[], json!({"dependencies": {"real": "^1"}}));
    let patch = json!({"dependencies": {"real": null, "decoy": "*"}});
    world.registry.edit_metadata("left", "1.0.0", patch);
    let package = world.online().fetch("left", &v("1.0.0"), None).unwrap().unpack().unwrap();
    assert_eq!(json!(package.package_json.dependencies), json!({"real": "^1"}));
}

#[test]
fn a_tarball_address_must_be_http() {
    let world = TestWorld::new();
    for address in [json!("file:///left.tgz"), json!(null)] {
        world.registry.edit_metadata("left", "1.0.0", json!({"dist": {"tarball": address}}));
        assert_says(&world.fetch_left().unwrap_err(), &["no HTTP address"]);
    }
}

#[test]
fn replace_registry_host_points_tarballs_at_the_mirror() {
    let (world, upstream) = (TestWorld::new(), LoopbackRegistry::start());
    let address = format!("{}left/-/1.0.0.tgz", upstream.url());
    world.registry.edit_metadata("left", "1.0.0", json!({"dist": {"tarball": address}}));
    assert_says(&world.fetch_left().unwrap_err(), &["the tarball of left@1.0.0", "404"]);
    world.npmrc("replace-registry-host=always");
    assert_eq!(world.fetch_left().unwrap(), world.left);
    assert_eq!(upstream.requests().len(), 1);
}

#[test]
fn invalid_names_are_never_sent() {
    let world = TestWorld::new();
    for name in ["", "..", "../x", "a/b", "@a", "@a/..", "@a/b/c", "a?b", "a b", "_a", "a\u{1b}"] {
        assert_matches!(world.online().packument(name), Err(NpmError::InvalidName(_)), "{name:?}");
    }
    assert!(world.registry.requests().is_empty());
    for name in ["JSONStream", "lodash._root", "@types/_", "a~b!"] {
        world.registry.publish(name, "1.0.0", &[], json!({}));
        world.online().fetch(name, &v("1.0.0"), None).unwrap().unpack().unwrap();
    }
}

#[test]
fn integrity_is_sri_text() {
    let empty = "sha512-z4PhNX7vuL3xVChQ1m2AB9Yg5AULVxXcg/SpIdNs6c5H0NE8XYXysP+DGNKHfuwvY7kxvUdBeoGlODJ6+SfaPg==";
    assert_eq!(json!(Integrity::of(b"")), json!(empty));
    assert_eq!(empty.parse::<Integrity>().unwrap(), Integrity::of(b""));
    for bad in ["", "sha512-", "sha512-AAAA", &empty.replace("512", "256")] {
        assert!(bad.parse::<Integrity>().is_err(), "{bad}");
    }
}
