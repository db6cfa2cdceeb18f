//! The `--context` file, and `context.util.models`, which looks its models up by id.

use std::collections::VecDeque;
use std::future::ready;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use sandbox_runtime::{Builder, Data, HostCall, HostError, Method, Plugin};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use url::Url;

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
    received: Mutex<VecDeque<Received>>,
}

/// The body of a response to `sendRequest`, which only the plugin that sent it can read.
struct Received {
    plugin: String,
    id: String,
    body: Vec<u8>,
}

type LookUp = fn(&Models, &HostCall) -> Result<Data, HostError>;

pub fn handle(builder: Builder, models: &Arc<Models>) -> Builder {
    let look_ups: [(Method, LookUp); _] = [
        (Method::RequestById, |models, call| find(&models.requests, "_id", call)),
        (Method::WorkspaceById, |models, call| find(&models.workspaces, "_id", call)),
        (Method::OAuth2TokenByRequestId, |models, call| {
            find(&models.o_auth2_tokens, "parentId", call)
        }),
        (Method::LatestResponse, |models, call| find(&models.responses, "parentId", call)),
        (Method::CookieJarForParentId, |models, call| Ok(models.cookie_jar(call)?.into())),
        (Method::Settings, |models, _| Ok(json!(models.settings).into())),
        (Method::RequestAncestors, Models::ancestors),
        (Method::CookiesForUrl, Models::cookies_for_url),
        (Method::ResponseBody, Models::response_body),
        (Method::CredentialById, |models, call| models.credential(call, Model::new())),
        (Method::CredentialUpdate, |models, call| models.credential(call, call.arg(1)?)),
    ];
    look_ups.into_iter().fold(builder, |builder, (method, look_up)| {
        let models = models.clone();
        builder.handle(method, move |call| ready(look_up(&models, &call)))
    })
}

impl Models {
    /// Keeps a response's body, and gives the id that finds it.
    pub fn keep(&self, plugin: &Plugin, body: Vec<u8>) -> String {
        let id = format!("res_{:032x}", fastrand::u128(..));
        let mut received = self.received.lock().unwrap_or_else(PoisonError::into_inner);
        received.push_front(Received { plugin: plugin.id().into(), id: id.clone(), body });
        let mut bytes = 0;
        received.retain(|kept| {
            bytes += kept.body.len() + 1024;
            bytes <= KEPT_BYTES
        });
        id
    }

    fn response_body(&self, call: &HostCall) -> Result<Data, HostError> {
        let id = call.arg::<Option<String>>(0)?.unwrap_or_default();
        let received = self.received.lock().unwrap_or_else(PoisonError::into_inner);
        let is_wanted = |kept: &&Received| kept.id == id && kept.plugin == call.plugin().id();
        if let Some(kept) = received.iter().find(is_wanted) {
            return Ok(kept.body.clone().into());
        }
        let response = last_with(&self.responses, "_id", &id);
        let body =
            match response.ok_or_else(|| format!("No response has the _id '{id}'"))?.get("body") {
                Some(Value::String(text)) => text.clone(),
                Some(json) => json.to_string(),
                None => String::new(),
            };
        Ok(body.into_bytes().into())
    }

    /// The request's groups, nearest first, and then its workspace.
    fn ancestors(&self, call: &HostCall) -> Result<Data, HostError> {
        let parent_of = |model: &&Model| {
            let id = model.get("parentId")?.as_str()?;
            last_with(&self.request_groups, "_id", id).or(last_with(&self.workspaces, "_id", id))
        };
        let request = last_with(&self.requests, "_id", &call.arg::<String>(0)?);
        let most = self.request_groups.len() + self.workspaces.len();
        let ancestors: Vec<_> =
            std::iter::successors(request, parent_of).skip(1).take(most + 1).collect();
        if ancestors.len() > most {
            return Err("The parentId fields in the --context file form a loop".into());
        }
        Ok(json!(ancestors).into())
    }

    fn cookie_jar(&self, call: &HostCall) -> Result<Value, HostError> {
        let parent: String = call.arg(0)?;
        let jar = last_with(&self.cookie_jars, "parentId", &parent);
        Ok(jar.map_or_else(|| json!({ "parentId": parent, "cookies": [] }), |jar| json!(jar)))
    }

    fn cookies_for_url(&self, call: &HostCall) -> Result<Data, HostError> {
        let (jar, url) = (self.cookie_jar(call)?, Url::parse(&call.arg::<String>(1)?)?);
        let cookies = jar["cookies"].as_array().into_iter().flatten();
        Ok(cookies.filter(|cookie| is_sent_to(cookie, &url)).cloned().collect::<Value>().into())
    }

    /// Changes last until the program ends; the file is never written.
    fn credential(&self, call: &HostCall, mut patch: Model) -> Result<Data, HostError> {
        let id = call.arg::<String>(0)?;
        let mut all = self.cloud_credentials.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(credential) = all.iter_mut().rfind(|model| has(model, "_id", &id)) else {
            return Ok(().into());
        };
        patch.remove("_id");
        credential.extend(patch);
        Ok(json!(credential).into())
    }
}

/// The model whose `key` is the call's first argument, or null.
fn find(models: &[Model], key: &str, call: &HostCall) -> Result<Data, HostError> {
    let id: Option<String> = call.arg(0)?;
    Ok(json!(id.and_then(|id| last_with(models, key, &id))).into())
}

fn last_with<'a>(models: &'a [Model], key: &str, id: &str) -> Option<&'a Model> {
    models.iter().rfind(|model| has(model, key, id))
}

fn has(model: &Model, key: &str, id: &str) -> bool {
    model.get(key).is_some_and(|value| value == id)
}

/// RFC 6265, section 5.4, on the fields of Insomnia's cookies.
fn is_sent_to(cookie: &Value, url: &Url) -> bool {
    let text = |key: &str| cookie[key].as_str().unwrap_or_default();
    let (host, domain) = (url.host_str().unwrap_or_default(), text("domain").to_lowercase());
    let domain = domain.trim_start_matches('.');
    let is_below = cookie["hostOnly"] != true && host.ends_with(&format!(".{domain}"));
    let path = text("path");
    let rest = url.path().strip_prefix(path);
    let expiry = humantime::parse_rfc3339(text("expires"));
    (host == domain || is_below)
        && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/') || path.ends_with('/'))
        && (cookie["secure"] != true || url.scheme() == "https")
        && !expiry.is_ok_and(|expiry| expiry <= SystemTime::now())
}
