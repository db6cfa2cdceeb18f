//! Bytes as the text that a plugin asked for.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use sandbox_protocol::Data;

use super::call::HostError;

/// Takes Node's names for encodings, and the labels of the Encoding Standard.
pub(super) fn from_bytes(bytes: Vec<u8>, encoding: &str) -> Result<Data, HostError> {
    Ok(Data::from(match encoding.to_ascii_lowercase().as_str() {
        "buffer" => return Ok(bytes.into()),
        "hex" => hex::encode(bytes),
        "base64" => STANDARD.encode(bytes),
        "base64url" => URL_SAFE_NO_PAD.encode(bytes),
        "latin1" | "binary" => encoding_rs::mem::decode_latin1(&bytes).into_owned(),
        name => {
            let label = if matches!(name, "utf16le" | "ucs2") { "utf-16le" } else { name };
            let known = encoding_rs::Encoding::for_label(label.as_bytes());
            known
                .ok_or_else(|| format!("Unknown encoding: {encoding}"))?
                .decode_with_bom_removal(&bytes)
                .0
                .into_owned()
        }
    }))
}
