//! What stops an upgrade, and what a person can accept.

use base64::prelude::{BASE64_STANDARD, Engine};
use loopback_registry::provenance::real_bundle;
use serde_json::{Value, json};

use super::*;
use crate::support::project::{ESBUILD, OTHER_PLATFORM};

#[test]
fn the_certificates_build_is_locked_and_shown() {
    let project = left_and_sigstore();
    project.run("add left@1.0.0").ok();
    project.refuses("diff left@2.0.0", 0).prints(&[REPOSITORY, WORKFLOW, COMMIT]);
    project.refuses("diff left@2.0.0 --format markdown", 0).prints(&["sigstore-js", COMMIT]);
    let report = project.refuses("diff left@2.0.0 --format json", 0).json();
    let moved = report["libraries"][0]["packages"].as_array().unwrap().last().unwrap().clone();
    let build = json!({"repository": REPOSITORY, "workflow": WORKFLOW, "commit": COMMIT});
    assert_eq!(
        [&moved["before"]["provenance"], &moved["after"]["provenance"]],
        [&Value::Null, &build]
    );

    project.run("upgrade left@2.0.0").ok();
    let mut locked = build;
    locked["repository-id"] = "495574555".into();
    assert_eq!(record(&project, "left", "2.0.0"), locked);
    let sbom = project.refuses("sbom", 0).prints(&[WORKFLOW, COMMIT]).json();
    let component = sbom["components"].as_array().unwrap().last().unwrap().clone();
    assert_eq!(component["externalReferences"], json!([{"type": "vcs", "url": REPOSITORY}]));
    assert_eq!(project.refuses("check", 0).stderr, "");
}

#[test]
fn no_part_of_a_bundle_can_be_edited_and_no_reason_helps() {
    let project = left_and_sigstore();
    project.run("add left@1.0.0").ok();
    let entry = "/verificationMaterial/tlogEntries/0";
    // Each edit is of the decoded bytes, and leaves the bundle well formed.
    let parts = [
        ("/dsseEnvelope/payload".to_owned(), Some("release.yml")),
        ("/dsseEnvelope/signatures/0/sig".to_owned(), None),
        ("/verificationMaterial/x509CertificateChain/certificates/0/rawBytes".into(), Some("js/")),
        (format!("{entry}/inclusionPromise/signedEntryTimestamp"), None),
    ];
    let edited = parts.into_iter().map(|(pointer, near)| {
        let mut bundle = real_bundle();
        let field = bundle.pointer_mut(&pointer).unwrap();
        let mut bytes = BASE64_STANDARD.decode(field.as_str().unwrap()).unwrap();
        let find = |text: &str| bytes.windows(text.len()).position(|it| it == text.as_bytes());
        let at = near.map_or(Some(20), find).unwrap();
        bytes[at] ^= 1;
        *field = BASE64_STANDARD.encode(bytes).into();
        bundle
    });
    let mut unlogged = real_bundle();
    unlogged["verificationMaterial"]["tlogEntries"] = json!([]);
    for bundle in edited.chain([unlogged, json!({})]) {
        project.registry.attest("sigstore", "2.0.0", bundle);
        project
            .refuses("upgrade left@2.0.0 --accept-provenance sigstore@2.0.0 --reason fine", 1)
            .says(&["the provenance of sigstore@2.0.0 fails to verify"]);
    }
}

#[test]
fn a_bundle_holds_for_one_release_and_one_tarball() {
    let project = left_and_sigstore();
    project.registry.attest("sigstore", "3.0.0", real_bundle());
    project.refuses("add left@3.0.0", 1).says(&["provenance", "about pkg:npm/sigstore@2.0.0"]);
    project.publish_plain(&["sigstore@2.0.0"]);
    project.registry.attest("sigstore", "2.0.0", real_bundle());
    project.refuses("add left@2.0.0", 1).says(&["provenance", "about another tarball"]);
}

#[test]
fn a_loss_stops_every_way_in_until_that_one_release_is_accepted() {
    let project = with_verified_release();
    let lost = ["sigstore@3.0.0 has lost its provenance", REPOSITORY];
    let accept = "--accept-provenance sigstore@3.0.0 --reason";
    project
        .refuses("upgrade left@3.0.0", 1)
        .says(&lost)
        .says(&[&format!("run `cargo vendored upgrade left@3.0.0 {accept}")]);
    project.refuses("diff left@3.0.0", 0).says(&lost).prints(&["provenance not verified"]);
    publish_user(&project, "right@1.0.0", "3.0.0");
    project.refuses("add right", 1).says(&lost);
    project.edit("registry.toml", "\"2.0.0\"", "\"3.0.0\"");
    project.refuses("regen", 1).says(&lost);
    project.refuses("regen --accept-provenance sigstore@3.0.0", 2).says(&["--reason"]);

    project.run(&format!("regen {accept} asked")).ok();
    let entry = "[libraries.left.accept-provenance]\n\"sigstore@3.0.0\" = { reason = \"asked\" }";
    assert!(project.read("registry.toml").contains(entry));
    assert_eq!(record(&project, "left", "3.0.0")["expected-repository"], REPOSITORY);
    assert!(!project.refuses("sbom", 0).stdout.contains(REPOSITORY));
    project.refuses("check", 0);
    project.refuses("upgrade left@4.0.0", 1).says(&["sigstore@4.0.0 has lost its provenance"]);

    project.run(&format!("add right {accept} asked")).ok();
    project.run("remove left").ok();
    assert_eq!(project.read("registry.toml").matches("accept-provenance").count(), 1);
}

#[test]
fn an_announced_attestation_that_is_missing_is_a_loss() {
    let project = with_verified_release();
    project.registry.edit_metadata("sigstore", "3.0.0", json!({"dist": {"attestations": {}}}));
    project.refuses("upgrade left@3.0.0", 1).says(&["has lost its provenance"]);
}

#[test]
fn an_old_major_beside_a_verified_one_has_lost_nothing() {
    let project = with_verified_release();
    publish_user(&project, "right@1.0.0", "1.0.0");
    project.run("add right").ok();
    project.refuses("upgrade left@1.0.0", 1).says(&["sigstore@1.0.0 has lost its provenance"]);
}

#[test]
fn another_repository_stops_it_until_the_acceptance_names_that_one() {
    let project = left_and_sigstore();
    project.run("add left@1.0.0").ok();
    let start = project.files();
    record_an_earlier_source(&project, REPOSITORY, "1");
    project.refuses("upgrade left@2.0.0", 1).says(&["a new repository under the old name"]);

    project.restore(&start);
    record_an_earlier_source(&project, "https://github.com/earlier/home", "1");
    let changed = ["provenance of sigstore@2.0.0 names another source", "earlier/home", REPOSITORY];
    project
        .refuses("upgrade left@2.0.0", 1)
        .says(&changed)
        .prints(&[&format!("home -> {REPOSITORY}")]);
    let manifest = project.read("registry.toml") + "[libraries.left.accept-provenance]\n";
    for too_narrow in ["", "repository = 'https://github.com/third/home',"] {
        let entry = format!("'sigstore@2.0.0' = {{ {too_narrow} reason = 'moved' }}\n");
        project.write("registry.toml", manifest.clone() + &entry);
        project.refuses("upgrade left@2.0.0", 1).says(&changed);
    }
    project.run("upgrade left@2.0.0 --accept-provenance sigstore@2.0.0 --reason moved").ok();
    let entry = format!("{{ repository = \"{REPOSITORY}\", reason = \"moved\" }}");
    assert!(project.read("registry.toml").contains(&entry));
    assert_eq!(record(&project, "left", "2.0.0")["repository"], REPOSITORY);
}

#[test]
fn an_acceptance_names_one_release_and_gives_a_reason() {
    let project = Project::new(&[]);
    let manifest = project.read("registry.toml") + "[bundler.accept-provenance]\n";
    for (entry, mistake) in [
        ("'esbuild@^1' = { reason = 'all' }", "is not name@version"),
        ("'esbuild@1.0.0' = { reason = ' ' }", "`reason` is empty"),
    ] {
        project.write("registry.toml", manifest.clone() + entry);
        project.refuses("regen", 2).says(&[mistake]);
    }
}

#[test]
fn the_bundler_is_held_to_the_same_rules() {
    let project = Project::new(&["plain@1.0.0"]);
    project.publish_plain(&["plain@1.0.0"]);
    let platform = format!("@esbuild/{OTHER_PLATFORM}");
    for name in ["esbuild", &platform] {
        project.registry.attest(name, ESBUILD, real_bundle());
        project.refuses("add plain", 1).says(&[&format!("provenance of {name}@{ESBUILD} fails")]);
        project.registry.edit_metadata(name, ESBUILD, json!({"dist": {"attestations": null}}));
    }
    project.run("add plain").ok();

    project.edit(LOCK, &format!("esbuild = \"{ESBUILD}\""), "esbuild = \"0.1.0\"");
    let table = format!(
        "\n[bundler.provenance.'{platform}']\nrepository = 'r'\nworkflow = 'w'\ncommit = 'c'\n"
    );
    project.write(LOCK, project.read(LOCK) + &table);
    let accept = format!("--accept-provenance esbuild@{ESBUILD} --reason");
    project.refuses("regen", 2).says(&["could not tell", &platform, &accept]);
    project.run(&format!("regen {accept} mirror")).ok();
    assert!(project.read("registry.toml").contains("[bundler.accept-provenance]"));
    assert!(project.read(LOCK).contains("expected-repository = \"r\""));
    project.refuses("check", 0);
}

#[test]
fn removing_another_library_lets_no_edited_pin_in() {
    let project = with_verified_release();
    project.publish_plain(&["right@1.0.0"]);
    project.run("add right").ok();
    project.edit("registry.toml", "\"2.0.0\"", "\"3.0.0\"");
    project.delete("vendored/left/regression.test.js");
    project.refuses("remove right", 1).says(&["error: sigstore@3.0.0 has lost its provenance"]);
}

#[test]
fn acceptances_on_two_branches_merge() {
    let project = with_verified_release();
    publish_user(&project, "right@0.1.0", "2.0.0");
    publish_user(&project, "right@1.0.0", "4.0.0");
    project.run("add right@0.1.0").ok();
    project.commit();
    for (branch, library, version) in [("one", "left@3.0.0", 3), ("two", "right", 4)] {
        let accept = format!("--accept-provenance sigstore@{version}.0.0 --reason asked");
        project.branch(branch, &format!("upgrade {library} {accept}"));
    }
    project.merge("one", "two").ok();
    project.run("regen --locked").ok();
    assert_eq!(project.refuses("diff --base main", 0).prints(&["asked"]).stderr, "");
}

#[test]
fn a_review_sees_a_loss_that_a_new_lock_would_hide() {
    let project = with_verified_release();
    project.commit();
    project.edit("registry.toml", "\"2.0.0\"", "\"3.0.0\"");
    project.delete(LOCK);
    project.run("regen --relock").ok();
    let review = project.refuses("diff --base main", 0).prints(&["provenance not verified"]);
    review.says(&["drops the provenance", "sigstore@3.0.0", "would refuse"]);
}
