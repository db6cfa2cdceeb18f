//! Request and response hooks. The field names in JSON are Insomnia's.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Role;
use super::calls::{from_json, to_json};
use crate::datum::Datum;
use crate::{Error, Plugin, Sandbox};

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
}

impl Sandbox {
    /// Runs a plugin's request hooks in order, as one call. If it fails, `request` is unchanged.
    pub fn run_request_hooks(&self, plugin: &Plugin, request: &mut Request) -> Result<(), Error> {
        let changed = from_json(
            self.scope(plugin, Role::Call)
                .call("requestHooks", vec![self.context_datum(), to_json(request)])?,
        )?;
        let Request { id, name, other, .. } = std::mem::take(request);
        *request = Request { id, name, other, ..changed };
        Ok(())
    }

    /// Runs a plugin's response hooks in order, as one call. If it fails, `response` is unchanged.
    pub fn run_response_hooks(
        &self,
        plugin: &Plugin,
        request: &Request,
        response: &mut Response,
    ) -> Result<(), Error> {
        let args = vec![
            self.context_datum(),
            to_json(request),
            to_json(response),
            Datum::Bytes(response.body.clone()),
        ];
        if let Datum::Bytes(body) = self.scope(plugin, Role::Call).call("responseHooks", args)? {
            response.body = body;
        }
        Ok(())
    }
}
