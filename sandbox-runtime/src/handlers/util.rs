//! The handlers that every sandbox starts with.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use md5::{Digest, Md5};
use serde_json::json;

use crate::{Builder, Data, HostCall, HostError, Method, platform};

pub(crate) fn with_defaults(builder: Builder) -> Builder {
    builder
        .handle(Method::Render, |call| async move { render(&call) })
        // Insomnia also gives every plugin the host name and the user's name and home folder.
        .handle(Method::NodeOs, |_| async {
            let release = rustix::system::uname().release().to_string_lossy().into_owned();
            Ok(json!({ "arch": platform::arch(), "platform": platform::name(), "release": release }))
        })
        .handle(Method::Decode, |call| async move {
            from_bytes(call.bytes(0)?, call.arg::<Option<String>>(1)?.as_deref().unwrap_or("utf8"))
        })
        // Despite its name, Insomnia's `encode` is an MD5 digest.
        .handle(Method::Encode, |call| async move {
            let digest = Md5::digest(call.bytes(0)?).to_vec();
            from_bytes(digest, call.arg::<Option<String>>(1)?.as_deref().unwrap_or("buffer"))
        })
}

/// It blocks on purpose: a call then has one nested render at a time, which bounds the workers.
fn render(call: &HostCall) -> Result<String, HostError> {
    Ok(call.scope.nested(call.clock.clone(), &call.abandoned)?.render(&call.arg::<String>(0)?)?)
}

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
