//! Why a signature or an attestation is refused.

use jiff::Timestamp;

/// What a registry served fails to verify.
#[derive(Debug, thiserror::Error)]
pub enum InvalidProvenance {
    #[error("it is signed with the key {0}, which the registry does not list")]
    UnknownKey(String),
    #[error("it is signed with the registry's key {id}, which had expired at {expires}")]
    ExpiredKey { id: String, expires: Timestamp },
    #[error("the registry's signature does not match this tarball")]
    Signature,
    #[error("its attestation cannot be read")]
    Unreadable,
    #[error("its attestation is of the type {0}, and so is no SLSA provenance")]
    OtherPredicate(String),
    #[error("its attestation is about {0}")]
    OtherRelease(String),
    #[error("its attestation is about another tarball")]
    OtherTarball,
    #[error("{0}")]
    Sigstore(#[from] sigstore_verify::Error),
    #[error("it is signed by {0}, which is no build on GitHub Actions or GitLab CI")]
    Signer(String),
}
