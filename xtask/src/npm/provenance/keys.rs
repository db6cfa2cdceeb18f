//! A registry's signing keys, and its signatures of releases.

use jiff::Timestamp;
use serde::Deserialize;
use sigstore_verify::crypto::{SigningScheme, verify_signature};
use sigstore_verify::types::{DerPublicKey, SignatureBytes};

use super::crypto;
use super::invalid::InvalidProvenance;
use crate::npm::packument::RegistrySignature;

/// The answer at `/-/npm/v1/keys`.
#[derive(Deserialize)]
pub struct RegistryKeys {
    keys: Vec<RegistryKey>,
}

#[derive(Deserialize)]
pub struct RegistryKey {
    keyid: String,
    pub key: DerPublicKey,
    pub expires: Option<Timestamp>,
}

impl RegistryKeys {
    /// `None` for any answer but a list with a key in it.
    pub fn parse(json: &[u8]) -> Option<Self> {
        serde_json::from_slice(json).ok().filter(|parsed: &Self| !parsed.keys.is_empty())
    }

    pub fn get(&self, id: &str) -> Result<&RegistryKey, InvalidProvenance> {
        let found = self.keys.iter().find(|key| key.keyid == id);
        found.ok_or_else(|| InvalidProvenance::UnknownKey(id.into()))
    }
}

impl RegistryKey {
    pub fn verify(
        &self,
        message: &str,
        signed: &RegistrySignature,
    ) -> Result<(), InvalidProvenance> {
        crypto::install();
        let verify = |signature| {
            let scheme = SigningScheme::EcdsaP256Sha256;
            verify_signature(&self.key, message.as_bytes(), &signature, scheme).ok()
        };
        let signature = SignatureBytes::from_base64(&signed.signature).ok();
        signature.and_then(verify).ok_or(InvalidProvenance::Signature)
    }

    /// Fails if the key had expired by `time`.
    pub fn check_use_at(&self, time: Timestamp) -> Result<(), InvalidProvenance> {
        match self.expires {
            Some(expires) if expires <= time => {
                Err(InvalidProvenance::ExpiredKey { id: self.keyid.clone(), expires })
            }
            _ => Ok(()),
        }
    }
}
