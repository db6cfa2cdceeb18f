//! The functions behind the JavaScript built-ins; `js/native.d.ts` gives their types.
//!
//! None keeps state, so that restoring the JavaScript heap restores everything. Each is a pure
//! function of its arguments unless its name starts with `random`, and its output is bounded by a
//! small multiple of its input or by [`MAX_GENERATED_BYTES`], so that the memory limit holds.

mod cipher;
mod hash;
mod random;
mod text;
mod url;

use crate::datum::{Args, Datum, Thrown};

/// A function that JavaScript can call.
pub(crate) type Native = fn(Args) -> Result<Datum, Thrown>;

/// The natives that every plugin has.
pub(crate) const NATIVES: &[(&str, Native)] = &[
    ("encodeUtf8", text::encode_utf8),
    ("utf8Length", text::utf8_length),
    ("decodeUtf8", text::decode_utf8),
    ("decodeLatin1", text::decode_latin1),
    ("findEncoding", text::find_encoding),
    ("decodeText", text::decode),
    ("parseUrl", url::parse),
    ("updateUrl", url::update),
    ("percentDecode", url::percent_decode),
    ("domainToAscii", url::domain_to_ascii),
    ("domainToUnicode", url::domain_to_unicode),
];

/// The natives that need the `crypto` capability.
pub(crate) const CRYPTO_NATIVES: &[(&str, Native)] = &[
    ("hashUpdate", hash::update),
    ("hashDigest", hash::digest),
    ("pbkdf2", hash::pbkdf2),
    ("timingSafeEqual", hash::timing_safe_equal),
    ("aesCbc", cipher::cbc),
    ("aesGcm", cipher::gcm),
    ("aesGcmTag", cipher::gcm_tag),
    ("randomBytes", random::bytes),
    ("randomUuid", random::uuid),
];

/// The most that one call makes when the caller names the length.
const MAX_GENERATED_BYTES: usize = 64 * 1024;

/// A buffer of the length that JavaScript asked for.
fn generated_buffer(length: f64) -> Result<Vec<u8>, Thrown> {
    if !(0.0..=MAX_GENERATED_BYTES as f64).contains(&length) {
        let message = format!("The sandbox generates at most {MAX_GENERATED_BYTES} bytes at once");
        return Err(Thrown::new(message).code("ERR_OUT_OF_RANGE").class("RangeError"));
    }
    Ok(vec![0; length as usize])
}
