//! The registry's own signatures.

use loopback_registry::provenance::{TestKey, real_bundle};
use serde_json::{Value, json};

use super::left_and_sigstore;
use crate::support::project::Project;

const KEYS: &str = "/-/npm/v1/keys";
const EXPIRY: &str = "2021-01-01T00:00:00.000Z";

/// `@scope/lib` 1.0.0 was published in 2020. Gives its hash too.
fn one_release() -> (Project, String) {
    let project = Project::new(&["@scope/lib@1.0.0"]);
    let files = [("index.js", "exports.a = 1;")];
    let hash = project.registry.publish("@scope/lib", "1.0.0", &files, json!({"license": "MIT"}));
    (project, hash)
}

fn sign(project: &Project, signed: Value) {
    project.registry.edit_metadata("@scope/lib", "1.0.0", signed);
}

#[test]
fn a_signature_must_be_of_this_release_by_a_listed_key() {
    let (project, hash) = one_release();
    let (key, id) = (TestKey::generate("one"), "@scope/lib@1.0.0");
    project.registry.serve(KEYS, json!({"keys": [key.listed(None)]}));
    for (signed, why) in [
        (key.signed("@scope/lib@2.0.0", &hash), "does not match"),
        (key.signed(id, &loopback_registry::integrity_of(b"other")), "does not match"),
        (TestKey::generate("one").signed(id, &hash), "does not match"),
        (TestKey::generate("two").signed(id, &hash), "the key two, which the registry does not"),
        (json!({"dist": {"signatures": [{"keyid": "one"}]}}), "does not match"),
    ] {
        sign(&project, signed);
        project.refuses("add @scope/lib", 1).says(&["provenance of @scope/lib@1.0.0 fails", why]);
    }
    sign(&project, key.signed(id, &hash));
    assert_eq!(project.run("add @scope/lib").ok().stderr, "");
}

#[test]
fn an_expired_key_holds_for_what_was_published_before() {
    for (published, code) in [(Some("2020-12-31T23:59:59Z"), 0), (Some(EXPIRY), 1), (None, 0)] {
        let (mut project, hash) = one_release();
        project.use_empty_cache();
        let key = TestKey::generate("old");
        project.registry.serve(KEYS, json!({"keys": [key.listed(Some(EXPIRY))]}));
        sign(&project, key.signed("@scope/lib@1.0.0", &hash));
        project.registry.set_published(
            "@scope/lib",
            "1.0.0",
            published.map(|it| it.parse().unwrap()),
        );
        let outcome = project.run("add @scope/lib").exits(code);
        assert_eq!(outcome.stderr.contains("had expired"), code == 1);
    }
}

#[test]
fn a_signature_without_keys_is_a_warning() {
    let (project, hash) = one_release();
    sign(&project, TestKey::generate("one").signed("@scope/lib@1.0.0", &hash));
    project.run("add @scope/lib").ok().says(&["could not tell", "serves no signing keys"]);
}

#[test]
fn the_registrys_own_attestation_is_verified_too() {
    let project = left_and_sigstore();
    let mut unsigned = real_bundle();
    unsigned["dsseEnvelope"]["signatures"][0]["keyid"] = "one".into();
    let material = unsigned["verificationMaterial"].as_object_mut().unwrap();
    material.remove("x509CertificateChain");
    material.insert("publicKey".into(), json!({"hint": "one"}));
    let publish = "https://github.com/npm/attestation/tree/main/specs/publish/v0.1";
    let attestations = json!({"attestations": [
        {"predicateType": publish, "bundle": unsigned},
        {"predicateType": "https://slsa.dev/provenance/v1", "bundle": real_bundle()},
    ]});
    project.registry.serve("/-/npm/v1/attestations/sigstore@2.0.0", attestations);
    project.run("add left@1.0.0").ok();
    project.refuses("upgrade left@2.0.0 --dry-run", 0).says(&["serves no signing keys"]);
    project.registry.serve(KEYS, json!({"keys": [TestKey::generate("one").listed(None)]}));
    project.refuses("upgrade left@2.0.0", 1).says(&["provenance", "signature"]);
}
