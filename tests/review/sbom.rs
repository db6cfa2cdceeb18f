use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::left_and_pad;
use crate::support::lock::in_hex;
use crate::support::project::Project;

#[test]
fn lists_hashes_licences_and_the_graph() {
    let project = left_and_pad();
    let (sbom, lock) = (project.refuses("sbom", 0).json(), project.lock());
    let pad = lock.libraries["left"].packages.values().nth(1).unwrap();
    let expected = json!({
        "type": "library",
        "bom-ref": "pkg:npm/pad@1.0.0",
        "name": "pad",
        "version": "1.0.0",
        "purl": "pkg:npm/pad@1.0.0",
        "scope": "required",
        "hashes": [{"alg": "SHA-512", "content": in_hex(&pad.integrity)}],
        "licenses": [{"license": {"id": "MIT"}}],
        "properties": [
            {"name": "cargo-vendored:bundled", "value": "true"},
            {"name": "cargo-vendored:bundled-in", "value": "left"},
        ],
    });
    assert_eq!(sbom["components"][1], expected);
    assert_eq!(sbom["components"][2]["scope"], "excluded");
    let built = hex::encode(Sha256::digest(&project.files()["vendored/dist/registry.bin"]));
    assert_eq!(sbom["metadata"]["component"]["hashes"][0]["content"], built);
    let graph = json!([
        {"ref": "registry.bin", "dependsOn": ["pkg:npm/left@1.0.0"]},
        {"ref": "pkg:npm/left@1.0.0", "dependsOn": ["pkg:npm/pad@1.0.0", "pkg:npm/spare@1.0.0"]},
        {"ref": "pkg:npm/pad@1.0.0", "dependsOn": []},
        {"ref": "pkg:npm/spare@1.0.0", "dependsOn": []},
    ]);
    assert_eq!(sbom["dependencies"], graph);
}

#[test]
fn one_lock_gives_one_document_with_no_network_and_no_app() {
    let (first, second) = (left_and_pad(), left_and_pad());
    second.delete("app");
    let requests = second.registry.requests().len();
    assert_eq!(first.run("sbom").ok().stdout, second.run("sbom").ok().stdout);
    assert_eq!(second.registry.requests().len(), requests);
    let serial = || first.run("sbom").ok().json()["serialNumber"].take();
    let before = serial();
    first.run("remove left").ok();
    assert_ne!(serial(), before);
}

#[test]
fn a_registry_that_is_not_the_locks_gives_no_hash() {
    let project = left_and_pad();
    project.write("vendored/dist/registry.bin", sandbox_runtime::Registry::encode(&[]));
    let outcome = project.refuses("sbom", 0).says(&["no hash of registry.bin", "regen --locked"]);
    assert_eq!(outcome.json()["metadata"]["component"]["hashes"], json!([]));
}

#[test]
fn scopes_peers_shared_packages_and_odd_licences() {
    let project = Project::new(&["@acme/top@1.0.0", "base@1.0.0"]);
    project.publish("odd@1.0.0", "", json!({"license": "SEE LICENSE IN terms"}));
    let base = json!({"license": "(MIT OR Apache-2.0)", "dependencies": {"odd": "1"}});
    project.publish("base@1.0.0", "exports.a = 1;", base);
    let top = json!({"dependencies": {"odd": "1"}, "peerDependencies": {"base": "1"}});
    project.publish("@acme/top@1.0.0", "exports.base = require('base');", top);
    project.run("add base").ok();
    project.run("add @acme/top").ok();

    let sbom = project.run("sbom").ok().json();
    let [top, base, odd]: [Value; 3] = serde_json::from_value(sbom["components"].clone()).unwrap();
    assert_eq!([&top["group"], &top["name"]], ["@acme", "top"]);
    assert_eq!(top["purl"], "pkg:npm/%40acme/top@1.0.0");
    assert_eq!(base["licenses"], json!([{"expression": "(MIT OR Apache-2.0)"}]));
    assert_eq!(odd["licenses"], json!([{"license": {"name": "SEE LICENSE IN terms"}}]));
    assert_eq!(sbom["dependencies"][1]["dependsOn"], json!([base["purl"], odd["purl"]]));
}
