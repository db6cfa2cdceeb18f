//! AES in CBC and GCM modes.
//!
//! GCM is put together from its parts (NIST SP 800-38D), because Node takes an IV of any length and
//! deciphers piece by piece before it sees the tag, and the `aes-gcm` crate does neither.

use aes::cipher::block_padding::NoPadding;
use aes::cipher::consts::U16;
use aes::cipher::{
    BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt, InnerIvInit,
    KeyInit, StreamCipher, StreamCipherSeek,
};
use aes::{Aes128, Aes192, Aes256, Block};
use ghash::GHash;
use ghash::universal_hash::UniversalHash;
use serde::Deserialize;

use crate::engine::{Bytes, Thrown};

/// Calls `$mode(cipher, …)` with the AES that the key's length selects.
macro_rules! with_aes {
    ($mode:ident($key:expr, $($argument:expr),*)) => {
        if let Ok(aes) = Aes128::new_from_slice($key) {
            $mode(aes, $($argument),*)
        } else if let Ok(aes) = Aes192::new_from_slice($key) {
            $mode(aes, $($argument),*)
        } else if let Ok(aes) = Aes256::new_from_slice($key) {
            $mode(aes, $($argument),*)
        } else {
            Err(Thrown::new("Invalid key length"))
        }
    };
}

#[derive(Deserialize)]
pub(super) struct CbcInput {
    key: Bytes,
    iv: Bytes,
    blocks: Bytes,
    encrypt: bool,
}

pub(super) fn cbc(CbcInput { key, iv, mut blocks, encrypt }: CbcInput) -> Result<Vec<u8>, Thrown> {
    with_aes!(apply_cbc(&key, &iv, &mut blocks, encrypt))?;
    Ok(blocks.into_vec())
}

#[derive(Deserialize)]
pub(super) struct GcmInput {
    key: Bytes,
    iv: Bytes,
    bytes: Bytes,
    offset: u64,
}

pub(super) fn gcm(GcmInput { key, iv, mut bytes, offset }: GcmInput) -> Result<Vec<u8>, Thrown> {
    // The key stream's first block masks the tag.
    with_aes!(apply_key_stream(&key, &iv, &mut bytes, offset.saturating_add(16)))?;
    Ok(bytes.into_vec())
}

#[derive(Deserialize)]
pub(super) struct GcmTagInput {
    key: Bytes,
    iv: Bytes,
    associated: Bytes,
    ciphertext: Bytes,
}

pub(super) fn gcm_tag(input: GcmTagInput) -> Result<Vec<u8>, Thrown> {
    with_aes!(tag(&input.key, &input.iv, &input.associated, &input.ciphertext))
}

trait Aes: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt {}
impl<Cipher: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt> Aes for Cipher {}

fn apply_cbc(aes: impl Aes, iv: &[u8], blocks: &mut [u8], encrypt: bool) -> Result<(), Thrown> {
    let iv = iv.try_into().map_err(|_| Thrown::new("Invalid initialization vector"))?;
    let length = blocks.len();
    let whole = if encrypt {
        cbc::Encryptor::inner_iv_init(aes, iv).encrypt_padded::<NoPadding>(blocks, length).is_ok()
    } else {
        cbc::Decryptor::inner_iv_init(aes, iv).decrypt_padded::<NoPadding>(blocks).is_ok()
    };
    whole.then_some(()).ok_or_else(|| Thrown::new("CBC takes whole blocks"))
}

fn tag(aes: impl Aes, iv: &[u8], associated: &[u8], ciphertext: &[u8]) -> Result<Vec<u8>, Thrown> {
    let mut tag = ghash(&aes, associated, ciphertext);
    apply_key_stream(aes, iv, &mut tag, 0)?;
    Ok(tag.to_vec())
}

fn apply_key_stream(aes: impl Aes, iv: &[u8], bytes: &mut [u8], from: u64) -> Result<(), Thrown> {
    let mut counter = Block::default();
    if iv.len() == 12 {
        counter[..12].copy_from_slice(iv);
        counter[15] = 1;
    } else {
        counter = ghash(&aes, &[], iv);
    }
    let mut stream = ctr::Ctr32BE::from_core(ctr::CtrCore::inner_iv_init(aes, &counter));
    stream
        .try_seek(from)
        .and_then(|()| stream.try_apply_keystream(bytes))
        .map_err(|_| Thrown::new("Invalid message length"))
}

/// GHASH of two padded strings, then of their lengths in bits.
fn ghash(aes: &impl Aes, first: &[u8], second: &[u8]) -> Block {
    let mut key = Block::default();
    aes.encrypt_block(&mut key);
    let mut hash = GHash::new(&key);
    hash.update_padded(first);
    hash.update_padded(second);
    let bits = |bytes: &[u8]| bytes.len() as u128 * 8;
    hash.update_padded(&(bits(first) << 64 | bits(second)).to_be_bytes());
    hash.finalize()
}
