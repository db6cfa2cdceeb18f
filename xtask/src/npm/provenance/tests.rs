use loopback_registry::provenance::{real_bundle, sample};
use sigstore_verify::crypto::{CertificateInfo, parse_certificate_info};
use sigstore_verify::trust_root::{SIGSTORE_STAGING_TRUSTED_ROOT, TrustedRoot};
use sigstore_verify::types::Bundle;
use sigstore_verify::{SubjectAltName, VerificationPolicy};

use super::{crypto, signer};

fn certificate(bundle: &[u8]) -> CertificateInfo {
    let bundle: Bundle = serde_json::from_slice(bundle).unwrap();
    parse_certificate_info(bundle.signing_certificate().unwrap()).unwrap()
}

fn of_a_workflow() -> CertificateInfo {
    certificate(real_bundle().to_string().as_bytes())
}

#[test]
fn only_a_known_ci_speaking_of_its_own_forge_is_a_signer() {
    let person = certificate(&sample("cosign-v3-blob.sigstore.json"));
    assert!(matches!(person.identity, Some(SubjectAltName::Email(_))));
    assert!(signer::build_of(&person).is_err());

    assert!(signer::build_of(&of_a_workflow()).is_ok());
    let changes: [fn(&mut CertificateInfo); 5] = [
        |it| it.identity = Some(SubjectAltName::Email("someone@mail.example".into())),
        |it| it.issuer = Some("https://ci.example".into()),
        |it| it.issuer = Some("https://gitlab.com".into()),
        |it| it.issuer = None,
        |it| it.ci_claims = Default::default(),
    ];
    for (index, change) in changes.into_iter().enumerate() {
        let mut certificate = of_a_workflow();
        change(&mut certificate);
        assert!(signer::build_of(&certificate).is_err(), "change {index}");
    }
}

#[test]
fn older_claims_and_a_shared_workflow_name_the_same_build() {
    let mut expected = signer::build_of(&of_a_workflow()).unwrap();

    let mut shared = of_a_workflow();
    shared.identity = Some(SubjectAltName::Uri("https://github.com/a/b/shared.yml@v1".into()));
    assert_eq!(signer::build_of(&shared).unwrap(), expected);

    let mut older = of_a_workflow();
    older.ci_claims = Default::default();
    older.ci_claims.deprecated_github = of_a_workflow().ci_claims.deprecated_github;
    expected.repository_id = None;
    assert_eq!(signer::build_of(&older).unwrap(), expected);
}

/// The second generation of the log signs with Ed25519, and needs a timestamp authority.
#[test]
fn ring_has_all_that_the_newer_log_needs() {
    crypto::install();
    let root = TrustedRoot::from_json(SIGSTORE_STAGING_TRUSTED_ROOT).unwrap();
    let bundle = serde_json::from_slice(&sample("conda-attestation-rekor2.sigstore.json")).unwrap();
    let package = sample("signed-package-2.1.0-hb0f4dca_0.conda");
    sigstore_verify::verify(&package, &bundle, &VerificationPolicy::any_identity(), &root).unwrap();
}
