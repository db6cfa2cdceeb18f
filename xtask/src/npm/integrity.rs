//! Hashes in Subresource Integrity form.

use std::fmt;
use std::str::FromStr;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha384, Sha512};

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

/// The strongest hash that a registry states for a tarball.
#[derive(Debug, Clone)]
pub(super) struct Checksum {
    algorithm: &'static str,
    hash: Hasher,
    digest: Vec<u8>,
}

type Hasher = fn(&[u8]) -> Vec<u8>;

const STRONGEST_FIRST: [(&str, Hasher); 4] = [
    ("sha512", hash::<Sha512>),
    ("sha384", hash::<Sha384>),
    ("sha256", hash::<Sha256>),
    ("sha1", hash::<Sha1>),
];

impl Checksum {
    /// Chooses from `dist.integrity`, which may list several hashes, and `dist.shasum`.
    pub(super) fn strongest(integrity: &str, shasum: &str) -> Option<Self> {
        let shasum = hex::decode(shasum).ok().filter(|digest| !digest.is_empty());
        let shasum = shasum.map(|digest| sri("sha1", &digest));
        let stated = integrity.split_whitespace().chain(shasum.as_deref());
        STRONGEST_FIRST.into_iter().find_map(|(algorithm, hash)| {
            let rest = stated.clone().find_map(|s| s.strip_prefix(algorithm)?.strip_prefix('-'))?;
            // An unreadable digest matches nothing, rather than yield to a weaker algorithm.
            let digest = BASE64_STANDARD.decode(rest.split('?').next()?).unwrap_or_default();
            Some(Self { algorithm, hash, digest })
        })
    }

    /// What `bytes` hash to, if that is not this checksum.
    pub(super) fn mismatch(&self, bytes: &[u8]) -> Option<String> {
        let actual = (self.hash)(bytes);
        (actual != self.digest).then(|| sri(self.algorithm, &actual))
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&sri(self.algorithm, &self.digest))
    }
}

pub(super) fn sha256_hex(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

fn hash<D: Digest>(bytes: &[u8]) -> Vec<u8> {
    D::digest(bytes).to_vec()
}

fn sri(algorithm: &str, digest: &[u8]) -> String {
    format!("{algorithm}-{}", BASE64_STANDARD.encode(digest))
}
