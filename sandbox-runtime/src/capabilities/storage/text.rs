//! A JavaScript string, which unlike a Rust one may hold half a surrogate pair.

use std::fmt;

use sandbox_protocol::Datum;
use serde::de::{Deserialize, Deserializer, Visitor};

/// UTF-8, except that half a pair has the three bytes that its code would have. serde_json reads a
/// string in that form when it is asked for bytes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct StoredText(Vec<u8>);

impl StoredText {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn to_datum(&self) -> Datum {
        str::from_utf8(&self.0)
            .map_or_else(|_| Datum::Json(self.to_json()), |text| Datum::Text(text.into()))
    }

    pub(super) fn to_json(&self) -> String {
        let (mut json, mut rest) = (String::from('"'), &self.0[..]);
        while let Some(chunk) = rest.utf8_chunks().next() {
            let quoted = serde_json::Value::from(chunk.valid()).to_string();
            json += &quoted[1..quoted.len() - 1];
            let [_, middle, last, after @ ..] = &rest[chunk.valid().len()..] else { break };
            let code = 0xD000 | (u16::from(middle & 0x3F) << 6) | u16::from(last & 0x3F);
            json += &format!("\\u{code:04x}");
            rest = after;
        }
        json + "\""
    }
}

impl From<String> for StoredText {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl<'de> Deserialize<'de> for StoredText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct StringAsBytes;
        impl Visitor<'_> for StringAsBytes {
            type Value = StoredText;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a string")
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<StoredText, E> {
                Ok(StoredText(bytes.into()))
            }
        }
        deserializer.deserialize_bytes(StringAsBytes)
    }
}
