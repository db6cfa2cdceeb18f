//! Registries that serve no attestations, or that name another host for them.

use loopback_registry::{Fault, HttpAnswer, LoopbackRegistry};
use serde_json::{Value, json};

use super::*;

const ATTESTATIONS: &str = "/-/npm/v1/attestations/";

#[test]
fn a_mirror_without_attestations_means_could_not_tell() {
    let project = with_verified_release();
    let cannot_tell = |command| {
        let outcome = project.refuses(command, 2);
        let outcome = outcome.says(&["could not tell whether sigstore@3.0.0 has provenance"]);
        assert!(!outcome.stderr.contains("lost"), "{}", outcome.stderr);
    };
    // The locked release's attestation is in the cache all along.
    let page = Fault::Answer(HttpAnswer::ok("<html>"));
    for fault in [Fault::Status(404), Fault::Status(403), Fault::Status(503), page] {
        project.registry.fail(ATTESTATIONS, usize::MAX, fault);
        cannot_tell("upgrade left@3.0.0");
        project.registry.clear_faults();
    }
    cannot_tell("upgrade left@3.0.0 --offline");
    hide(&project, "2.0.0");
    cannot_tell("upgrade left@3.0.0");

    // Going on forgets nothing.
    project.run("upgrade left@3.0.0 --accept-provenance sigstore@3.0.0 --reason mirror").ok();
    project.refuses("upgrade left@4.0.0", 2).says(&["could not tell", REPOSITORY]);
    project.registry.attest("sigstore", "2.0.0", real_bundle());
    project.refuses("upgrade left@4.0.0", 1).says(&["has lost its provenance"]);
}

#[test]
fn a_lock_without_provenance_works_behind_a_mirror_and_is_protected_elsewhere() {
    let project = left_and_sigstore();
    project.registry.fail(ATTESTATIONS, usize::MAX, Fault::Status(404));
    project.run("add left@2.0.0").ok().says(&["warning: could not tell", "sigstore@2.0.0"]);
    assert_eq!(record(&project, "left", "2.0.0"), Value::Null);
    assert!(!project.refuses("upgrade left@3.0.0 --dry-run", 0).stderr.contains("provenance"));

    project.registry.clear_faults();
    project.refuses("upgrade left@3.0.0", 1).says(&["has lost its provenance"]);
    for command in ["regen", "regen --locked", "check", "upgrade left@2.0.0"] {
        project.refuses(command, 0);
    }
    project.run("regen --update-provenance").ok();
    assert_eq!(record(&project, "left", "2.0.0")["commit"], COMMIT);
}

#[test]
fn the_address_in_the_metadata_is_never_asked() {
    let project = left_and_sigstore();
    let upstream = LoopbackRegistry::start();
    let url = format!("{}-/npm/v1/attestations/sigstore@2.0.0", upstream.url());
    project.registry.edit_metadata(
        "sigstore",
        "2.0.0",
        json!({"dist": {"attestations": {"url": url}}}),
    );
    project.registry.require_authorization("Bearer secret");
    let host = project.registry.url().replace("http:", "");
    project.write(".npmrc", format!("{host}:_authToken=secret"));
    project.run("add left@2.0.0").ok();
    assert_eq!(record(&project, "left", "2.0.0")["commit"], COMMIT);
    assert_eq!(upstream.requests().len(), 0);
}

#[test]
fn an_attestation_is_downloaded_once() {
    let project = left_and_sigstore();
    project.run("add left@1.0.0").ok();
    project.refuses("diff left@2.0.0", 0);
    project.refuses("upgrade left@2.0.0 --offline --dry-run", 0).prints(&[COMMIT]);
    project.run("upgrade left@2.0.0").ok().prints(&[COMMIT]);
    project.refuses("check", 0);
    let requests = project.registry.requests();
    assert_eq!(requests.iter().filter(|it| it.path.starts_with(ATTESTATIONS)).count(), 1);
}
