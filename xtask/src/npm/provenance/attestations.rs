//! Verifies a release's Sigstore bundles against the trust root that the verifier embeds.

use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde_json::value::RawValue;
use sigstore_verify::trust_root::{SIGSTORE_PRODUCTION_TRUSTED_ROOT, TrustedRoot};
use sigstore_verify::types::{
    ArtifactDigest, Bundle, DigestBytes, DsseEnvelope, HashAlgorithm, SignatureContent, Statement,
};
use sigstore_verify::{PublicKeyVerificationPolicy, VerificationPolicy, Verifier};

use super::invalid::InvalidProvenance;
use super::keys::RegistryKeys;
use super::{crypto, signer};
use crate::model::integrity::Integrity;
use crate::model::package_id::PackageId;
use crate::model::provenance::Provenance;

const SLSA: &str = "https://slsa.dev/provenance/";
const PUBLISH: &str = "https://github.com/npm/attestation/";

/// Nothing replaces this root: no flag, variable or file.
static VERIFIER: LazyLock<Verifier> = LazyLock::new(|| {
    crypto::install();
    let root = TrustedRoot::from_json(SIGSTORE_PRODUCTION_TRUSTED_ROOT).expect("it is embedded");
    Verifier::new(&root).expect("the embedded root is valid")
});

/// The answer at `/-/npm/v1/attestations/NAME@VERSION`.
#[derive(Deserialize)]
pub struct Attestations {
    attestations: Vec<Attestation>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Attestation {
    /// The registry's label, which is not signed.
    predicate_type: String,
    bundle: Box<RawValue>,
}

/// A bundle whose statement names the tarball. Nothing in it is verified yet.
struct Claim {
    bundle: Bundle,
    key_id: String,
    predicate_type: String,
    tarball: ArtifactDigest,
}

impl Attestations {
    /// `None` for any answer but a list with provenance in it.
    pub fn parse(json: &[u8]) -> Option<Self> {
        serde_json::from_slice(json).ok().filter(|all: &Self| all.of_type(SLSA).next().is_some())
    }

    /// The build that made the tarball. Every provenance bundle must verify, and the first speaks.
    pub fn verify_build(
        &self,
        id: &PackageId,
        integrity: &Integrity,
    ) -> Result<Provenance, InvalidProvenance> {
        let builds = self.of_type(SLSA).map(|attestation| {
            let claim = attestation.claim_about(id, integrity)?;
            if !claim.predicate_type.starts_with(SLSA) {
                return Err(InvalidProvenance::OtherPredicate(claim.predicate_type));
            }
            // `build_of` judges the signer.
            let policy = VerificationPolicy::any_identity();
            let verified = VERIFIER.verify(claim.tarball, &claim.bundle, &policy)?;
            signer::build_of(verified.certificate().ok_or(InvalidProvenance::Unreadable)?)
        });
        Ok(builds.collect::<Result<Vec<_>, _>>()?.swap_remove(0))
    }

    pub fn has_publication(&self) -> bool {
        self.of_type(PUBLISH).next().is_some()
    }

    /// Verifies the registry's own attestation that it published the tarball.
    pub fn verify_publication(
        &self,
        id: &PackageId,
        integrity: &Integrity,
        keys: &RegistryKeys,
    ) -> Result<(), InvalidProvenance> {
        self.of_type(PUBLISH).try_for_each(|attestation| {
            let claim = attestation.claim_about(id, integrity)?;
            let key = keys.get(&claim.key_id)?;
            let policy = PublicKeyVerificationPolicy::new(key.key.clone());
            let verified = VERIFIER.verify(claim.tarball, &claim.bundle, &policy)?;
            verified.verified_timestamps().iter().try_for_each(|time| key.check_use_at(*time))
        })
    }

    fn of_type(&self, prefix: &str) -> impl Iterator<Item = &Attestation> {
        self.attestations.iter().filter(move |each| each.predicate_type.starts_with(prefix))
    }
}

impl Attestation {
    /// Fails unless one subject has both the release's name and its hash.
    fn claim_about(
        &self,
        id: &PackageId,
        integrity: &Integrity,
    ) -> Result<Claim, InvalidProvenance> {
        let bundle =
            Bundle::from_json(self.bundle.get()).map_err(|_| InvalidProvenance::Unreadable)?;
        let SignatureContent::DsseEnvelope(DsseEnvelope { payload, signature, .. }) =
            &bundle.content
        else {
            return Err(InvalidProvenance::Unreadable);
        };
        let Statement { subject, predicate_type, .. } = serde_json::from_slice(payload.as_bytes())
            .map_err(|_| InvalidProvenance::Unreadable)?;
        let (purl, hash) = (format!("pkg:npm/{id}"), integrity.to_hex());
        let named = subject.iter().find(|it| percent_decode_str(&it.name).eq(purl.bytes()));
        let named = named.ok_or_else(|| match subject.first() {
            Some(other) => InvalidProvenance::OtherRelease(other.name.clone()),
            None => InvalidProvenance::Unreadable,
        })?;
        let digest = named.digest.sha512.filter(|digest| digest.to_hex() == hash);
        let digest =
            DigestBytes::new(digest.ok_or(InvalidProvenance::OtherTarball)?.as_slice().into());
        let tarball = ArtifactDigest::new(HashAlgorithm::Sha2512, digest).expect("it has 64 bytes");
        Ok(Claim { key_id: signature.keyid.as_str().into(), bundle, predicate_type, tarball })
    }
}
