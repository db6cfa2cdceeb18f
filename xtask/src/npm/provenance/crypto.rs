//! Hands ring's algorithms to the Sigstore crates. TLS already brings ring, and their own choice,
//! aws-lc, is a long C build.

use ring::{digest, signature};
use sigstore_verify::crypto::{self, CryptoProvider, Error, HashContext, Result, SigningScheme};
use sigstore_verify::types::HashAlgorithm;

/// Call before any use of the Sigstore crates' cryptography.
pub fn install() {
    // It fails only if it is installed already.
    let _ = crypto::install_default_provider(&RingProvider);
}

#[derive(Debug)]
struct RingProvider;

struct RingHash(digest::Context);

impl CryptoProvider for RingProvider {
    fn hash(&self, algorithm: HashAlgorithm) -> Result<Box<dyn HashContext>> {
        let algorithm = match algorithm {
            HashAlgorithm::Sha2256 => &digest::SHA256,
            HashAlgorithm::Sha2384 => &digest::SHA384,
            HashAlgorithm::Sha2512 => &digest::SHA512,
            other => return Err(Error::UnsupportedAlgorithm(other.to_string())),
        };
        Ok(Box::new(RingHash(digest::Context::new(algorithm))))
    }

    /// These are the schemes of npm's clients and of the keys in Sigstore's trust root.
    fn verify_raw(&self, scheme: SigningScheme, key: &[u8], data: &[u8], sig: &[u8]) -> Result<()> {
        let algorithm: &dyn signature::VerificationAlgorithm = match scheme {
            SigningScheme::EcdsaP256Sha256 => &signature::ECDSA_P256_SHA256_ASN1,
            SigningScheme::EcdsaP256Sha384 => &signature::ECDSA_P256_SHA384_ASN1,
            SigningScheme::EcdsaP384Sha256 => &signature::ECDSA_P384_SHA256_ASN1,
            SigningScheme::EcdsaP384Sha384 => &signature::ECDSA_P384_SHA384_ASN1,
            SigningScheme::Ed25519 => &signature::ED25519,
            other => return Err(Error::UnsupportedAlgorithm(other.name().into())),
        };
        let key = signature::UnparsedPublicKey::new(algorithm, key);
        key.verify(data, sig).map_err(|_| Error::SignatureInvalid { scheme })
    }

    /// Only bundles that sign a file directly need this, and an attestation signs a statement.
    fn verify_prehashed(&self, scheme: SigningScheme, _: &[u8], _: &[u8], _: &[u8]) -> Result<()> {
        Err(Error::UnsupportedAlgorithm(format!("prehashed {}", scheme.name())))
    }
}

impl HashContext for RingHash {
    fn update(&mut self, data: &[u8]) {
        self.0.update(data);
    }

    fn finalize(self: Box<Self>) -> Vec<u8> {
        self.0.finish().as_ref().to_vec()
    }
}
