//! Hashes: SHA-512 for tarballs, and SHA-256 for everything else.

use std::fmt;
use std::str::FromStr;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256, Sha512};

/// A SHA-512, written `sha512-<base64>`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Integrity(Box<[u8; 64]>);

impl Integrity {
    /// Hashes `bytes`.
    pub fn of(bytes: &[u8]) -> Self {
        Self(Box::new(Sha512::digest(bytes).into()))
    }

    /// The digest in lower-case hexadecimal.
    pub fn to_hex(&self) -> String {
        hex::encode(*self.0)
    }
}

/// The text is not `sha512-` and 64 bytes in base64.
#[derive(Debug, thiserror::Error)]
#[error("expected a hash of the form `sha512-<88 characters of base64>`")]
pub struct ParseIntegrityError;

impl FromStr for Integrity {
    type Err = ParseIntegrityError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let digest =
            text.strip_prefix("sha512-").and_then(|rest| BASE64_STANDARD.decode(rest).ok());
        digest.and_then(|digest| digest.try_into().ok()).map(Self).ok_or(ParseIntegrityError)
    }
}

impl TryFrom<String> for Integrity {
    type Error = ParseIntegrityError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Integrity> for String {
    fn from(integrity: Integrity) -> Self {
        integrity.to_string()
    }
}

impl fmt::Display for Integrity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&sri("sha512", &*self.0))
    }
}

impl fmt::Debug for Integrity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The SHA-256 of some bytes, in hex.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// A digest in Subresource Integrity form.
pub fn sri(algorithm: &str, digest: &[u8]) -> String {
    format!("{algorithm}-{}", BASE64_STANDARD.encode(digest))
}
