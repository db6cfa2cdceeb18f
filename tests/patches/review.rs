//! Patches in `diff`, `sbom` and `audit`.

use serde_json::json;

use super::{OWN, change, left_and_pad};
use crate::review::assert_rows;
use crate::support::lock::sha256;

#[test]
fn diff_shows_a_patch_before_it_is_locked() {
    let project = left_and_pad();
    project.patch_app("app", "left@1.0.0", "patched");
    let rows = [
        "patch added  left@1.0.0: the app's patches/left+1.0.0.patch",
        "-exports.answer = 'plain';",
        "+exports.answer = 'patched';",
    ];
    assert_rows(&project.refuses("diff left", 0), &rows);
    project.run("regen").ok();
    assert_rows(&project.refuses("diff left", 0), &[&rows[0].replace("added", "kept")]);
    project.write(OWN, change("", "patched", "ours"));
    assert_rows(&project.refuses("diff left", 0), &["-exports.answer = 'patched';"]);
}

#[test]
fn a_branch_is_compared_with_the_patches_as_they_were() {
    let project = left_and_pad();
    let (app, own) =
        (project.patch_app("app", "left@1.0.0", "first"), "vendored/patches/pad@1.0.0.patch");
    project.write(own, change("", "plain", "ours"));
    project.write("app/setup.js", "require('child_process').execSync('patch-package');");
    project.set_key("app/package.json", "scripts", json!({"postinstall": "node setup.js"}));
    project.run("regen").ok();
    project.commit();
    let old_hash = sha256(project.read(&app));
    project.edit(&app, "first", "second");
    project.delete(own);
    project.run("regen").ok();
    assert_rows(
        &project.refuses("diff --base HEAD", 0),
        &[
            "patch edited   left@1.0.0: the app's patches/left+1.0.0.patch",
            "patch dropped  pad@1.0.0: vendored/patches/pad@1.0.0.patch",
            "-exports.answer = 'first';",
            "+exports.answer = 'second';",
            "-exports.answer = 'ours';",
        ],
    );
    let report = project.run("diff --base HEAD --format json").ok().json();
    let before = json!({
        "package": "left@1.0.0", "from": "app", "file": "patches/left+1.0.0.patch", "sha256": old_hash,
    });
    assert_eq!(report["libraries"][0]["patches"][0]["before"], before);
    assert_eq!(report["notes"], json!([]));
}

#[test]
fn the_sbom_has_a_pedigree() {
    let project = left_and_pad();
    project.patch_app("app", "left@1.0.0", "the app");
    project.write(OWN, change("", "the app", "ours"));
    project.run("regen").ok();
    let sbom = project.run("sbom").ok().json();
    let (left, pad) = (&sbom["components"][0], &sbom["components"][1]);
    let patch = |url| json!({"type": "unofficial", "diff": {"url": url}});
    assert_eq!(left["pedigree"]["patches"], json!([patch("patches/left+1.0.0.patch"), patch(OWN)]));
    assert_eq!(left["pedigree"]["ancestors"][0]["purl"], "pkg:npm/left@1.0.0");
    assert!(left["pedigree"]["notes"].as_str().unwrap().contains(&sha256(project.read(OWN))));
    assert!(pad.get("pedigree").is_none());
}

#[test]
fn audit_suggests_a_patch_where_the_guardrail_blocks_the_cure() {
    let project = left_and_pad();
    project.registry.advise("left", "GHSA-2222-3333-4444", "high", "<2.0.0", "A hole");
    project.refuses("audit", 1).says(&["`cargo vendored patch left@1.0.0`"]);
    project.write(OWN, change("", "plain", "mended"));
    project.run("regen").ok();
    project.refuses("audit", 1).says(&[&format!("if {OWN} mends it already, say so in a waiver")]);
}
