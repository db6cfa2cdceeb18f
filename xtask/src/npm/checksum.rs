//! The hash that a registry states for a tarball, which may be weaker than SHA-512.

use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine};
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha384, Sha512};

use crate::model::integrity::sri;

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

fn hash<D: Digest>(bytes: &[u8]) -> Vec<u8> {
    D::digest(bytes).to_vec()
}
