//! Answering a plugin's calls to the host, behind the host's own check of its grants.

mod files;
mod storage;
mod store_file;
#[cfg(test)]
mod tests;
mod util;

use std::panic::AssertUnwindSafe;
use std::pin::Pin;
use std::sync::Arc;

use futures_lite::FutureExt;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub(crate) use self::util::with_defaults;
use crate::datum::Datum;
use crate::host::{Clock, Role, Scope};
use crate::{Cancel, Method, Plugin, json};

/// A handler's failure. The plugin sees its text, so keep secrets out of it.
pub type HostError = Box<dyn std::error::Error + Send + Sync>;

pub(crate) type Answer = Pin<Box<dyn Future<Output = Result<Data, HostError>> + Send>>;
pub(crate) type Handler = Box<dyn Fn(HostCall) -> Answer + Send + Sync>;

/// An argument or result of a host call.
#[derive(Debug, Clone, PartialEq)]
pub enum Data {
    /// Any value but bytes; `undefined` arrives as null.
    Json(Value),
    /// A `Buffer` or `Uint8Array`.
    Bytes(Vec<u8>),
}

/// One call from a plugin, whose capability has been checked. Its arguments have not.
///
/// Where a plugin passes a whole model (`getAncestors`, `getBodyBuffer`, `cloudCredential.update`),
/// the first argument is only that model's id.
pub struct HostCall {
    /// The arguments, in the plugin's order.
    pub args: Vec<Data>,
    method: Method,
    scope: Arc<Scope>,
    clock: Arc<Clock>,
    abandoned: Cancel,
}

impl HostCall {
    /// The plugin that called, with the identity that the host gave it.
    pub fn plugin(&self) -> &Plugin {
        &self.scope.plugin
    }

    /// Reads an argument as a `T`. Ask for an `Option` where it may be left out.
    pub fn arg<T: DeserializeOwned>(&self, index: usize) -> Result<T, HostError> {
        let parsed = match self.args.get(index) {
            Some(Data::Json(value)) => T::deserialize(value),
            Some(Data::Bytes(_)) => Err(serde::de::Error::custom("bytes are not expected here")),
            None => T::deserialize(Value::Null),
        };
        parsed.map_err(|cause| {
            format!("context.{}: argument {}: {cause}", self.method.path(), index + 1).into()
        })
    }

    /// Reads an argument that is bytes, or text as UTF-8.
    pub fn bytes(&self, index: usize) -> Result<Vec<u8>, HostError> {
        match self.args.get(index) {
            Some(Data::Bytes(bytes)) => Ok(bytes.clone()),
            _ => self.arg(index).map(String::into_bytes),
        }
    }

    /// Stops the call's clock until the returned value is dropped.
    #[must_use = "the clock runs again when this is dropped"]
    pub fn waiting_for_person(&self) -> impl Send + use<> {
        self.clock.pause()
    }
}

pub(crate) async fn answer(
    scope: &Arc<Scope>,
    clock: Arc<Clock>,
    abandoned: Cancel,
    path: &str,
    args: Vec<Datum>,
) -> Result<Datum, String> {
    let method = Method::at(path).ok_or_else(|| format!("Host call '{path:.100}' is not known"))?;
    if scope.role == Role::Discovery {
        return Err("The host cannot be called during discovery".into());
    }
    scope.grants.require(method.capability())?;
    let handler = scope.sandbox.host().handlers.get(&method);
    let handler =
        handler.ok_or_else(|| format!("context.{path} is not implemented by this host"))?;
    json::check_count(args.iter().map(Datum::json_values).sum())?;
    let mut args: Vec<Data> = args.into_iter().map(parse).collect::<Result<_, _>>()?;
    if let (true, Some(Data::Json(model))) = (method.takes_model(), args.first_mut()) {
        *model = model.get("_id").unwrap_or(model).as_str().into();
    }
    let call = HostCall { args, method, scope: scope.clone(), clock, abandoned };
    match AssertUnwindSafe(async { handler(call).await }).catch_unwind().await {
        Ok(Ok(Data::Bytes(bytes))) => Ok(Datum::Bytes(bytes)),
        Ok(Ok(Data::Json(Value::String(text)))) => Ok(Datum::Text(text)),
        Ok(Ok(Data::Json(value))) => Ok((&value).into()),
        Ok(Err(error)) => Err(error.to_string()),
        Err(_panic) => Err(format!("context.{path} failed in the host")),
    }
}

fn parse(datum: Datum) -> Result<Data, String> {
    Ok(Data::Json(match datum {
        Datum::Bytes(bytes) => return Ok(Data::Bytes(bytes)),
        Datum::Undefined | Datum::Null => Value::Null,
        Datum::Bool(flag) => flag.into(),
        Datum::Number(number) => number.into(),
        Datum::Text(text) => text.into(),
        Datum::Json(text) => json::parse(&text)?,
    }))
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

data_from_json!(Value, (), bool, &str, String, Option<String>);
