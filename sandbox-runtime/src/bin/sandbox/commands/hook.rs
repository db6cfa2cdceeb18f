//! `sandbox hook`

use std::path::PathBuf;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sandbox_runtime::{Request, Response};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::failure::Failure;
use crate::{host, input, output};

/// Run a plugin's request or response hooks on JSON, and print it as they leave it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder with the plugin's package.json
    plugin_dir: PathBuf,
    /// Which hooks to run
    kind: Kind,
    /// JSON with a "request" and, for response hooks, a "response" [default: stdin]
    file: Option<PathBuf>,
    #[command(flatten)]
    host: host::Options,
}

const EXAMPLES: &str = "\
Examples:
  echo '{\"request\": {\"url\": \"https://example.com/\"}}' | sandbox hook examples/plugins/demo request
  sandbox hook examples/plugins/demo response examples/plugins/exchange.json";

const INPUT: &str = r#"{"request": {"method": "GET", "url": "https://example.com/"}, "response": {"statusCode": 200, "body": "text"}}"#;

#[derive(Clone, clap::ValueEnum)]
enum Kind {
    Request,
    Response,
}

/// Both the input and the output, so that one plugin's hooks can be piped into the next's.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
struct Exchange {
    #[serde(default)]
    request: Request,
    #[serde(skip_serializing_if = "Option::is_none")]
    response: Option<ResponseWithBody>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
struct ResponseWithBody {
    #[serde(flatten)]
    head: Response,
    #[serde(skip_serializing_if = "Option::is_none")]
    body: Option<String>,
    /// In place of `body`, for bytes that are not UTF-8.
    #[serde(skip_serializing_if = "Option::is_none")]
    body_base64: Option<String>,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let (sandbox, plugin) = args.host.start_one(&args.plugin_dir)?;
    let mut exchange: Exchange = input::json(args.file.as_deref(), INPUT)?;
    match args.kind {
        Kind::Request => sandbox.run_request_hooks(&plugin, &mut exchange.request)?,
        Kind::Response => {
            let given = exchange.response.ok_or_else(|| {
                Failure::unusable("the input has no \"response\"")
                    .hint(format!("give JSON such as {INPUT}"))
            })?;
            let mut response = given.try_into()?;
            sandbox.run_response_hooks(&plugin, &exchange.request, &mut response)?;
            exchange.response = Some(response.into());
        }
    }
    output::json(&json!(exchange))
}

impl TryFrom<ResponseWithBody> for Response {
    type Error = Failure;

    fn try_from(given: ResponseWithBody) -> Result<Self, Failure> {
        let body = match (given.body, given.body_base64) {
            (text, None) => text.unwrap_or_default().into_bytes(),
            (None, Some(encoded)) => STANDARD.decode(encoded).map_err(|cause| {
                Failure::unusable(format!("the response's \"bodyBase64\" is not base64: {cause}"))
            })?,
            (Some(_), Some(_)) => {
                let both = Failure::unusable("the response has both \"body\" and \"bodyBase64\"");
                return Err(both.hint("remove one"));
            }
        };
        Ok(Self { body, ..given.head })
    }
}

impl From<Response> for ResponseWithBody {
    fn from(mut head: Response) -> Self {
        match String::from_utf8(std::mem::take(&mut head.body)) {
            Ok(text) => Self { head, body: Some(text), body_base64: None },
            Err(bytes) => {
                Self { head, body: None, body_base64: Some(STANDARD.encode(bytes.as_bytes())) }
            }
        }
    }
}
