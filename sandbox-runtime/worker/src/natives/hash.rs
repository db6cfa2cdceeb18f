//! Hashes and key derivation. A running hash's state lives in JavaScript, as bytes.

use serde::Deserialize;
use sha2::Digest;
use sha2::digest::common::hazmat::SerializableState;
use subtle::ConstantTimeEq;

use super::generated::generated_buffer;
use crate::engine::{Bytes, Thrown};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum HashName {
    Md5,
    Sha1,
    Sha224,
    Sha256,
    Sha384,
    Sha512,
    #[serde(rename = "sha512-224")]
    Sha512_224,
    #[serde(rename = "sha512-256")]
    Sha512_256,
}

/// Evaluates `$body` with `$Hash` as the type of the named hash.
macro_rules! with_hash {
    ($name:expr, $Hash:ident => $body:expr) => {
        with_hash!($name, $Hash, $body, {
            Md5: md5::Md5,
            Sha1: sha1::Sha1,
            Sha224: sha2::Sha224,
            Sha256: sha2::Sha256,
            Sha384: sha2::Sha384,
            Sha512: sha2::Sha512,
            Sha512_224: sha2::Sha512_224,
            Sha512_256: sha2::Sha512_256,
        })
    };
    ($name:expr, $Hash:ident, $body:expr, { $($variant:ident: $Type:ty,)* }) => {
        match $name {
            $(HashName::$variant => {
                type $Hash = $Type;
                $body
            })*
        }
    };
}

#[derive(Deserialize)]
pub(super) struct HashInput {
    name: HashName,
    state: Bytes,
    #[serde(default)]
    bytes: Bytes,
}

pub(super) fn update(HashInput { name, state, bytes }: HashInput) -> Result<Vec<u8>, Thrown> {
    Ok(with_hash!(name, Hash => resume::<Hash>(&state)?.chain_update(bytes).serialize().to_vec()))
}

pub(super) fn digest(HashInput { name, state, bytes }: HashInput) -> Result<Vec<u8>, Thrown> {
    Ok(with_hash!(name, Hash => resume::<Hash>(&state)?.chain_update(bytes).finalize().to_vec()))
}

#[derive(Deserialize)]
pub(super) struct Pbkdf2Input {
    name: HashName,
    password: Bytes,
    salt: Bytes,
    rounds: u32,
    length: f64,
}

pub(super) fn pbkdf2(input: Pbkdf2Input) -> Result<Vec<u8>, Thrown> {
    let Pbkdf2Input { name, password, salt, rounds, length } = input;
    let mut key = generated_buffer(length)?;
    with_hash!(name, Hash => pbkdf2::pbkdf2_hmac::<Hash>(&password, &salt, rounds, &mut key));
    Ok(key)
}

#[derive(Deserialize)]
pub(super) struct ComparedBytes {
    left: Bytes,
    right: Bytes,
}

pub(super) fn timing_safe_equal(bytes: ComparedBytes) -> Result<bool, Thrown> {
    Ok(bytes.left.ct_eq(&bytes.right).into())
}

fn resume<Hash: Digest + SerializableState>(state: &[u8]) -> Result<Hash, Thrown> {
    if state.is_empty() {
        return Ok(Hash::new());
    }
    let hash = state.try_into().ok().and_then(|state| Hash::deserialize(state).ok());
    hash.ok_or_else(|| Thrown::new("Invalid hash state"))
}
