//! The plain data of a call.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// The plain data that a call's `context` carries. No capability gates it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Context {
    /// `context.context`, `{{ name }}` in templates, and the environment in hooks.
    pub variables: Map<String, Value>,
    /// `context.meta`, such as `requestId` and `workspaceId`.
    pub meta: Map<String, Value>,
    /// `context.renderPurpose`, such as `send` or `preview`.
    pub purpose: Option<String>,
    /// Makes callers write `..Context::default()`, so that a field can be added.
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}
