//! Discovery, template tags and actions.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Role;
use crate::datum::Datum;
use crate::{Error, Plugin, Sandbox};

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

impl Sandbox {
    /// Lists a plugin's exports. This runs its top level, with no access to the host.
    pub fn discover(&self, plugin: &Plugin) -> Result<Exports, Error> {
        use ActionKind::{Document, Request, RequestGroup, Workspace};
        let kinds = to_json(&[Request, RequestGroup, Workspace, Document]);
        from_json(self.scope(plugin, Role::Discovery).call("discover", vec![kinds])?)
    }

    /// Runs a template tag in a fresh state, and gives its result as text.
    pub fn run_tag(&self, plugin: &Plugin, tag: &str, args: &[Value]) -> Result<String, Error> {
        self.run_tag_on(plugin, tag, args.iter().map(Datum::from))
    }

    pub(crate) fn run_tag_on(
        &self,
        plugin: &Plugin,
        tag: &str,
        args: impl IntoIterator<Item = Datum>,
    ) -> Result<String, Error> {
        let args = [self.context_datum(), tag.into()].into_iter().chain(args);
        into_text(self.scope(plugin, Role::Call).call("tag", args.collect())?)
    }

    /// Runs the action with this label in a fresh state.
    pub fn run_action(
        &self,
        plugin: &Plugin,
        kind: ActionKind,
        label: &str,
        data: &Value,
    ) -> Result<(), Error> {
        self.scope(plugin, Role::Call)
            .call("action", vec![self.context_datum(), to_json(&kind), label.into(), data.into()])
            .map(drop)
    }
}

pub(super) fn to_json(value: &impl Serialize) -> Datum {
    Datum::Json(serde_json::to_string(value).expect("plain data"))
}

pub(super) fn from_json<T: DeserializeOwned>(result: Datum) -> Result<T, Error> {
    crate::json::parse(&into_text(result)?).map_err(Error::Protocol)
}

fn into_text(result: Datum) -> Result<String, Error> {
    match result {
        Datum::Text(text) => Ok(text),
        _ => Err(Error::protocol("a result that is not text")),
    }
}
