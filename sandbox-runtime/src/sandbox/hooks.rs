//! Request and response hooks. The field names in JSON are Insomnia's.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// A request, as hooks see and change it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[allow(missing_docs)]
pub struct Request {
    /// Hooks cannot change this.
    #[serde(rename = "_id", alias = "id")]
    pub id: String,
    /// Hooks cannot change this.
    pub name: String,
    pub url: String,
    pub method: String,
    pub headers: Vec<Pair>,
    pub parameters: Vec<Pair>,
    pub cookies: Vec<Pair>,
    /// Such as `{ "mimeType": "text/plain", "text": "…" }`. A hook can put anything here, so check
    /// a `fileName` before you upload it.
    pub body: Map<String, Value>,
    pub authentication: Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setting_send_cookies: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setting_store_cookies: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setting_encode_url: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setting_disable_render_request_body: Option<bool>,
    /// `global`, `on` or `off`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub setting_follow_redirects: Option<String>,
    /// The app's further fields. Hooks cannot change them.
    #[serde(flatten)]
    pub other: Map<String, Value>,
    /// Makes callers write `..Request::default()`, so that a field can be added.
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

impl Request {
    /// Takes from `changed` what hooks may change.
    pub(super) fn take_changes(&mut self, changed: Self) {
        let Self { id, name, other, .. } = std::mem::take(self);
        *self = Self { id, name, other, ..changed };
    }
}

/// A header, parameter or cookie.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs)]
pub struct Pair {
    pub name: String,
    pub value: String,
    /// The app's further fields, such as `disabled`.
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

impl Pair {
    /// A pair with no further fields.
    pub fn new(name: impl Into<String>, value: impl Into<String>) -> Self {
        Self { name: name.into(), value: value.into(), other: Map::new() }
    }
}

/// A response. Hooks can change only its body.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[allow(missing_docs)]
pub struct Response {
    #[serde(rename = "parentId")]
    pub request_id: String,
    pub status_code: u16,
    pub status_message: String,
    pub bytes_read: u64,
    /// In milliseconds.
    pub elapsed_time: f64,
    pub headers: Vec<Pair>,
    #[serde(skip)]
    pub body: Vec<u8>,
    /// Makes callers write `..Response::default()`, so that a field can be added.
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}
