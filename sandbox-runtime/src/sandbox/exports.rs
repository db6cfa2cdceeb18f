//! What a plugin exports, as discovery lists it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// What a plugin exports. Every text in it comes from the plugin.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Exports {
    /// Its `templateTags`.
    pub tags: Vec<Tag>,
    /// How many `requestHooks` it has.
    pub request_hooks: usize,
    /// How many `responseHooks` it has.
    pub response_hooks: usize,
    /// Its actions of every kind.
    pub actions: Vec<Action>,
    /// Whether it exports `activate`.
    pub resident: bool,
}

/// A template tag.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Tag {
    /// What templates call it.
    pub name: String,
    /// What an editor calls it.
    pub display_name: Option<String>,
    /// What it does.
    pub description: Option<String>,
    /// The descriptions of its arguments, without their functions.
    pub args: Vec<Value>,
}

/// An entry that a plugin adds to one of the app's menus.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Action {
    /// Which menu.
    pub kind: ActionKind,
    /// The entry's text, which also names it.
    pub label: String,
}

/// The kinds of action, each with the data that it expects.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ActionKind {
    /// `{ request, requestGroup? }`
    #[serde(rename = "requestActions")]
    Request,
    /// `{ requestGroup, requests }`
    #[serde(rename = "requestGroupActions")]
    RequestGroup,
    /// `{ workspace, requestGroups, requests }`
    #[serde(rename = "workspaceActions")]
    Workspace,
    /// The parsed API specification.
    #[serde(rename = "documentActions")]
    Document,
}

impl ActionKind {
    /// Every kind.
    pub const ALL: &[Self] = &[Self::Request, Self::RequestGroup, Self::Workspace, Self::Document];
}
