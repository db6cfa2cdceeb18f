//! A value as a host's handler sees it.

use serde_json::Value;

/// An argument or result of a host call.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Data {
    /// Any value but bytes; `undefined` arrives as null.
    Json(Value),
    /// A `Buffer` or `Uint8Array`.
    Bytes(Vec<u8>),
}

impl From<Vec<u8>> for Data {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Bytes(bytes)
    }
}

macro_rules! data_from_json {
    ($($kind:ty),*) => {$(
        impl From<$kind> for Data {
            fn from(value: $kind) -> Self {
                Self::Json(value.into())
            }
        }
    )*};
}

data_from_json!(Value, Option<Value>, Vec<Value>, (), bool, &str, String, Option<String>);
