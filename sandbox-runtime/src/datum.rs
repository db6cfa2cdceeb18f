//! The flat values that pass between JavaScript and Rust, and between worker and host.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// One value. It never nests, so decoding one from a worker cannot recurse.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Datum {
    Undefined,
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    Bytes(#[serde(with = "serde_bytes")] Vec<u8>),
    /// Reaches JavaScript parsed.
    Json(String),
}

impl Datum {
    pub(crate) fn json_values(&self) -> usize {
        if let Self::Json(text) = self { crate::json::count_values(text) } else { 0 }
    }

    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Text(text) | Self::Json(text) => text.len(),
            Self::Bytes(bytes) => bytes.len(),
            _ => size_of::<Self>(),
        }
    }
}

impl From<&Value> for Datum {
    fn from(value: &Value) -> Self {
        match value {
            Value::String(text) => Self::Text(text.clone()),
            other => Self::Json(other.to_string()),
        }
    }
}

impl From<&str> for Datum {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

/// The arguments of a native function.
pub(crate) struct Args(pub(crate) Vec<Datum>);

impl Args {
    pub(crate) fn text(&self, index: usize) -> Result<&str, Thrown> {
        match self.0.get(index) {
            Some(Datum::Text(text)) => Ok(text),
            _ => Err(mistyped(index, "a string")),
        }
    }

    pub(crate) fn bytes(&self, index: usize) -> Result<&[u8], Thrown> {
        match self.0.get(index) {
            Some(Datum::Bytes(bytes)) => Ok(bytes),
            _ => Err(mistyped(index, "a Uint8Array")),
        }
    }

    pub(crate) fn number(&self, index: usize) -> Result<f64, Thrown> {
        match self.0.get(index) {
            Some(Datum::Number(number)) => Ok(*number),
            _ => Err(mistyped(index, "a number")),
        }
    }

    pub(crate) fn flag(&self, index: usize) -> bool {
        self.0.get(index) == Some(&Datum::Bool(true))
    }
}

fn mistyped(index: usize, wanted: &str) -> Thrown {
    Thrown::new(format!("Argument {} must be {wanted}", index + 1))
        .class("TypeError")
        .code("ERR_INVALID_ARG_TYPE")
}

/// An exception for JavaScript to catch.
#[derive(Debug, Clone)]
pub(crate) struct Thrown {
    pub(crate) class: &'static str,
    pub(crate) message: String,
    pub(crate) properties: Vec<(&'static str, String)>,
}

impl Thrown {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { class: "Error", message: message.into(), properties: Vec::new() }
    }

    pub(crate) fn class(self, class: &'static str) -> Self {
        Self { class, ..self }
    }

    pub(crate) fn code(self, code: impl Into<String>) -> Self {
        self.with("code", code)
    }

    pub(crate) fn with(mut self, property: &'static str, value: impl Into<String>) -> Self {
        self.properties.push((property, value.into()));
        self
    }
}
