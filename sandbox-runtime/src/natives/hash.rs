//! Hashes and key derivation. A running hash's state lives in JavaScript, as bytes.

use sha2::Digest;
use sha2::digest::common::hazmat::SerializableState;
use subtle::ConstantTimeEq;

use super::generated_buffer;
use crate::datum::{Args, Datum, Thrown};

/// Evaluates `$body` with `$Hash` as the type of the named hash.
macro_rules! with_hash {
    ($name:expr, $Hash:ident => $body:expr) => {
        with_hash!($name, $Hash, $body, {
            "md5": md5::Md5,
            "sha1": sha1::Sha1,
            "sha224": sha2::Sha224,
            "sha256": sha2::Sha256,
            "sha384": sha2::Sha384,
            "sha512": sha2::Sha512,
            "sha512-224": sha2::Sha512_224,
            "sha512-256": sha2::Sha512_256,
        })
    };
    ($name:expr, $Hash:ident, $body:expr, { $($label:literal: $Type:ty,)* }) => {
        match $name {
            $($label => {
                type $Hash = $Type;
                $body
            })*
            name => return Err(Thrown::new(format!("Invalid digest: {name}"))),
        }
    };
}

pub(super) fn update(args: Args) -> Result<Datum, Thrown> {
    let (state, bytes) = (args.bytes(1)?, args.bytes(2)?);
    Ok(Datum::Bytes(with_hash!(args.text(0)?, Hash => {
        resume::<Hash>(state)?.chain_update(bytes).serialize().to_vec()
    })))
}

pub(super) fn digest(args: Args) -> Result<Datum, Thrown> {
    let state = args.bytes(1)?;
    Ok(Datum::Bytes(with_hash!(args.text(0)?, Hash => resume::<Hash>(state)?.finalize().to_vec())))
}

pub(super) fn pbkdf2(args: Args) -> Result<Datum, Thrown> {
    let (password, salt, rounds) = (args.bytes(1)?, args.bytes(2)?, args.number(3)? as u32);
    let mut key = generated_buffer(args.number(4)?)?;
    with_hash!(args.text(0)?, Hash => pbkdf2::pbkdf2_hmac::<Hash>(password, salt, rounds, &mut key));
    Ok(Datum::Bytes(key))
}

pub(super) fn timing_safe_equal(args: Args) -> Result<Datum, Thrown> {
    Ok(Datum::Bool(args.bytes(0)?.ct_eq(args.bytes(1)?).into()))
}

fn resume<Hash: Digest + SerializableState>(state: &[u8]) -> Result<Hash, Thrown> {
    if state.is_empty() {
        return Ok(Hash::new());
    }
    let hash = state.try_into().ok().and_then(|state| Hash::deserialize(state).ok());
    hash.ok_or_else(|| Thrown::new("Invalid hash state"))
}
