//! Text encodings.

use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};

use crate::engine::{Bytes, Json, Thrown};

pub(super) fn encode_utf8(text: String) -> Result<Vec<u8>, Thrown> {
    Ok(text.into())
}

pub(super) fn utf8_length(text: String) -> Result<f64, Thrown> {
    Ok(text.len() as f64)
}

pub(super) fn decode_utf8(bytes: Bytes) -> Result<String, Thrown> {
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

pub(super) fn decode_latin1(bytes: Bytes) -> Result<String, Thrown> {
    Ok(encoding_rs::mem::decode_latin1(&bytes).into_owned())
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct FoundEncoding {
    name: String,
    single_byte: bool,
}

pub(super) fn find_encoding(label: String) -> Result<Json<Option<FoundEncoding>>, Thrown> {
    Ok(Json(encoding_for(&label).map(|encoding| FoundEncoding {
        name: encoding.name().to_ascii_lowercase(),
        single_byte: encoding.is_single_byte(),
    })))
}

#[derive(Deserialize)]
pub(super) struct DecodeInput {
    encoding: String,
    bytes: Bytes,
    fatal: bool,
}

pub(super) fn decode(input: DecodeInput) -> Result<Option<String>, Thrown> {
    let encoding = encoding_for(&input.encoding).ok_or_else(|| Thrown::new("Unknown encoding"))?;
    let (text, malformed) = encoding.decode_without_bom_handling(&input.bytes);
    Ok(if malformed && input.fatal { None } else { Some(text.into_owned()) })
}

fn encoding_for(label: &str) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes())
}
