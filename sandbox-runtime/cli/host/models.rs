//! The `--context` file, and `context.util.models`, which looks its models up by id.

use std::collections::VecDeque;
use std::future::ready;
use std::sync::{Arc, Mutex, PoisonError};

use sandbox_runtime::{Builder, HostCall, HostError, Plugin, TypedCall, calls};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use url::Url;

use super::cookies;

pub const EXAMPLE: &str = r#"{"variables": {"token": "abc"}, "meta": {"requestId": "req_1"}, "models": {"requests": [{"_id": "req_1"}]}}"#;

/// Bytes of bodies that `sendRequest` keeps for `getBodyBuffer`. The oldest go first.
const KEPT_BYTES: usize = 64 << 20;

type Model = Map<String, Value>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "an object")]
pub struct ContextFile {
    pub variables: Map<String, Value>,
    pub meta: Map<String, Value>,
    pub render_purpose: Option<String>,
    pub models: Models,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "an object")]
pub struct Models {
    requests: Vec<Model>,
    request_groups: Vec<Model>,
    workspaces: Vec<Model>,
    o_auth2_tokens: Vec<Model>,
    cookie_jars: Vec<Model>,
    responses: Vec<Model>,
    cloud_credentials: Mutex<Vec<Model>>,
    settings: Model,
    #[serde(skip)]
    received: Mutex<VecDeque<ReceivedBody>>,
}

/// The body of a response to `sendRequest`, which only the plugin that sent it can read.
struct ReceivedBody {
    plugin: String,
    id: String,
    body: Vec<u8>,
}

pub fn answer_calls(builder: Builder, models: &Arc<Models>) -> Builder {
    ModelHandlers { builder, models }
        .add(|models, args: calls::RequestById, _| find(&models.requests, "_id", args.id))
        .add(|models, args: calls::WorkspaceById, _| find(&models.workspaces, "_id", args.id))
        .add(|models, args: calls::OAuth2TokenByRequestId, _| {
            find(&models.o_auth2_tokens, "parentId", args.request_id)
        })
        .add(|models, args: calls::LatestResponse, _| {
            find(&models.responses, "parentId", args.request_id)
        })
        .add(|models, args: calls::CookieJarForParentId, _| Ok(models.cookie_jar(&args.parent_id)))
        .add(|models, _: calls::Settings, _| Ok(json!(models.settings)))
        .add(|models, args: calls::RequestAncestors, _| models.ancestors(&args.request_id))
        .add(|models, args: calls::CookiesForUrl, _| {
            Ok(cookies::sent_to(&models.cookie_jar(&args.parent_id), &Url::parse(&args.url)?))
        })
        .add(|models, args: calls::ResponseBody, call| {
            models.response_body(&args.response_id.unwrap_or_default(), call.plugin())
        })
        .add(|models, args: calls::CredentialById, _| Ok(models.credential(&args.id, Model::new())))
        .add(|models, args: calls::CredentialUpdate, _| Ok(models.credential(&args.id, args.patch)))
        .builder
}

/// Registers handlers that answer at once from the models.
struct ModelHandlers<'a> {
    builder: Builder,
    models: &'a Arc<Models>,
}

type ModelHandler<C> = fn(&Models, C, &HostCall) -> Result<<C as TypedCall>::Answer, HostError>;

impl ModelHandlers<'_> {
    fn add<C: TypedCall<Answer: Send> + 'static>(self, look_up: ModelHandler<C>) -> Self {
        let models = self.models.clone();
        let builder = self.builder.answer(move |args, call| ready(look_up(&models, args, &call)));
        Self { builder, ..self }
    }
}

impl Models {
    /// Keeps a response's body, and gives the id that finds it.
    pub fn keep(&self, plugin: &Plugin, body: Vec<u8>) -> String {
        let id = format!("res_{}", uuid::Uuid::new_v4().simple());
        let mut received = self.received.lock().unwrap_or_else(PoisonError::into_inner);
        received.push_front(ReceivedBody { plugin: plugin.id().into(), id: id.clone(), body });
        let mut bytes = 0;
        received.retain(|kept| {
            bytes += kept.body.len() + 1024;
            bytes <= KEPT_BYTES
        });
        id
    }

    fn response_body(&self, id: &str, plugin: &Plugin) -> Result<Vec<u8>, HostError> {
        let received = self.received.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(kept) = received.iter().find(|it| it.id == id && it.plugin == plugin.id()) {
            return Ok(kept.body.clone());
        }
        let response = last_with(&self.responses, "_id", id);
        let response = response.ok_or_else(|| format!("No response has the _id '{id}'"))?;
        Ok(match response.get("body") {
            Some(Value::String(text)) => text.clone().into(),
            Some(json) => json.to_string().into(),
            None => Vec::new(),
        })
    }

    /// The request's groups, nearest first, and then its workspace.
    fn ancestors(&self, request_id: &str) -> Result<Vec<Value>, HostError> {
        let parent_of = |model: &&Model| {
            let id = model.get("parentId")?.as_str()?;
            last_with(&self.request_groups, "_id", id).or(last_with(&self.workspaces, "_id", id))
        };
        let request = last_with(&self.requests, "_id", request_id);
        let most = self.request_groups.len() + self.workspaces.len();
        let ancestors = std::iter::successors(request, parent_of).skip(1).take(most + 1);
        let ancestors: Vec<_> = ancestors.map(|model| json!(model)).collect();
        if ancestors.len() > most {
            return Err("The parentId fields in the --context file form a loop".into());
        }
        Ok(ancestors)
    }

    fn cookie_jar(&self, parent_id: &str) -> Value {
        let jar = last_with(&self.cookie_jars, "parentId", parent_id);
        jar.map_or_else(|| json!({ "parentId": parent_id, "cookies": [] }), |jar| json!(jar))
    }

    /// Changes last until the program ends; the file is never written.
    fn credential(&self, id: &str, mut patch: Model) -> Option<Value> {
        let mut all = self.cloud_credentials.lock().unwrap_or_else(PoisonError::into_inner);
        let credential = all.iter_mut().rfind(|model| has(model, "_id", id))?;
        patch.remove("_id");
        credential.extend(patch);
        Some(json!(credential))
    }
}

fn find(models: &[Model], key: &str, id: Option<String>) -> Result<Option<Value>, HostError> {
    Ok(id.and_then(|id| last_with(models, key, &id)).map(|model| json!(model)))
}

fn last_with<'a>(models: &'a [Model], key: &str, id: &str) -> Option<&'a Model> {
    models.iter().rfind(|model| has(model, key, id))
}

fn has(model: &Model, key: &str, id: &str) -> bool {
    model.get(key).is_some_and(|value| value == id)
}
