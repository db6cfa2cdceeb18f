//! The check behind the fuzz target `registry`.

use sandbox_runtime::{Registry, RegistryError};
use sha2::{Digest, Sha256};

/// Reads `body` as a whole registry file, and as the records behind a sound header. No bytecode runs.
pub fn check(body: &[u8]) -> bool {
    let _ = open(body.to_vec());
    let Ok(registry) = open(with_header(body)) else { return false };
    let mut libraries = registry.libraries();
    let modules = registry.modules().map(String::from).collect();
    let reached = registry.reachable(&modules);
    assert!(reached.len() <= libraries.len());
    assert!(reached.iter().all(|library| registry.bytecode(&library.name).is_some()));

    let encoded = Registry::encode(&libraries);
    libraries.sort_by(|a, b| a.name.cmp(&b.name));
    assert_eq!(open(encoded).expect("what was encoded opens").libraries(), libraries);
    true
}

/// With the digest that matches, so that the parser is reached.
fn open(file: Vec<u8>) -> Result<Registry, RegistryError> {
    let digest = hex::encode(Sha256::digest(&file));
    Registry::from_bytes(file, &digest)
}

/// An empty registry ends with two offsets, and one byte that counts no records.
const EMPTY_TAIL: usize = 2 * size_of::<u64>() + 1;

pub fn with_header(body: &[u8]) -> Vec<u8> {
    let empty = Registry::encode(&[]);
    let start = &empty[..empty.len() - EMPTY_TAIL];
    let length = (start.len() + 2 * size_of::<u64>() + body.len()) as u64;
    [start, &length.to_le_bytes(), &length.to_le_bytes(), body].concat()
}
