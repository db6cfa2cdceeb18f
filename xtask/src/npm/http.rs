//! One request, with its redirects and retries.

use std::io::{self, Read};
use std::time::Duration;

use ureq::http::{Response, StatusCode};
use url::Url;

use super::credentials::{Credential, credential_for, unset_hint};
use super::npmrc::{ConfigError, Npmrc};
use super::registry::{Registry, is_http};
use super::transport::Transport;
use super::{Error, Result};

/// The largest tarball or document.
const MAX_BODY_BYTES: u64 = 256 << 20;
const MAX_REDIRECTS: usize = 10;
pub(super) const JSON: &str = "application/json";
pub(super) const TARBALL: &str = "*/*";

pub(super) struct Request<'a> {
    /// What is asked for, in words for an error.
    pub(super) what: &'a str,
    pub(super) registry: &'a Registry,
    pub(super) url: Url,
    pub(super) accept: &'static str,
    /// JSON to post.
    pub(super) body: Option<&'a str>,
}

pub(super) struct Http {
    pub(super) npmrc: Npmrc,
    transport: Transport,
    retries: u32,
    first_pause: Duration,
    longest_pause: Duration,
}

impl Http {
    pub(super) fn new(npmrc: Npmrc) -> Result<Self, ConfigError> {
        let pause =
            |key, default| npmrc.number(key, default).map(|ms| Duration::from_millis(ms.into()));
        Ok(Self {
            transport: Transport::new(&npmrc)?,
            retries: npmrc.number("fetch-retries", 2)?,
            first_pause: pause("fetch-retry-mintimeout", 250)?,
            longest_pause: pause("fetch-retry-maxtimeout", 30_000)?,
            npmrc,
        })
    }

    /// The whole body of a successful answer.
    pub(super) fn send(&self, request: &Request) -> Result<Vec<u8>> {
        let mut pause = self.first_pause;
        for _ in 0..self.retries {
            let asked_pause = match self.follow_redirects(request) {
                Err(Error::Unreachable(error)) => match error.failure {
                    Failure::Certificate(_) => return Err(Error::Unreachable(error)),
                    Failure::Busy { retry_after, .. } => retry_after,
                    _ => None,
                },
                outcome => return outcome,
            };
            std::thread::sleep(asked_pause.unwrap_or(pause).min(self.longest_pause));
            pause = pause.saturating_mul(4);
        }
        self.follow_redirects(request)
    }

    /// Redirects are followed here so that each address gets only the credential it is owed.
    fn follow_redirects(&self, request: &Request) -> Result<Vec<u8>> {
        let mut url = request.url.clone();
        for _ in 0..=MAX_REDIRECTS {
            let credential = credential_for(&url, request.registry, &self.npmrc)?;
            let fail = |failure: Failure| failure.at(&url, request.what);
            let response = self.exchange(request, &url, credential.as_ref());
            let response = response.map_err(|error| fail(error.into()))?;
            let header = |name| response.headers().get(name)?.to_str().ok();
            url = match response.status().as_u16() {
                200 | 203 => return read_body(response).map_err(fail),
                301..=303 | 307 | 308 => header("location")
                    .and_then(|location| url.join(location).ok())
                    .filter(|next| {
                        is_http(next) && (next.scheme(), url.scheme()) != ("http", "https")
                    })
                    .ok_or_else(|| fail(Failure::UnsafeRedirect))?,
                408 | 429 | 500.. => {
                    let seconds = header("retry-after").and_then(|text| text.parse().ok());
                    let retry_after = seconds.map(Duration::from_secs);
                    return Err(fail(Failure::Busy { status: response.status(), retry_after }));
                }
                _ => {
                    let unset_variable = match credential {
                        Some(Credential::Unset(variable)) => Some(variable),
                        _ => None,
                    };
                    return Err(fail(Failure::Status {
                        status: response.status(),
                        unset_variable,
                    }));
                }
            };
        }
        Err(Failure::TooManyRedirects.at(&url, request.what))
    }

    fn exchange(
        &self,
        request: &Request,
        url: &Url,
        credential: Option<&Credential>,
    ) -> Result<Response<ureq::Body>, ureq::Error> {
        // Rebuilt without `user:password@`, which only `credential_for` may turn into a header.
        let path = &url[url::Position::BeforePath..url::Position::AfterQuery];
        let mut builder = ureq::http::Request::builder()
            .uri(format!("{}{path}", url.origin().ascii_serialization()))
            .header("accept", request.accept)
            .header("accept-encoding", if request.accept == TARBALL { "identity" } else { "gzip" });
        if let Some(Credential::Header(value)) = credential {
            builder = builder.header("authorization", value);
        }
        let agent = self.transport.agent_for(url);
        match request.body {
            Some(json) => {
                agent.run(builder.method("POST").header("content-type", JSON).body(json)?)
            }
            None => agent.run(builder.body(())?),
        }
    }
}

fn read_body(response: Response<ureq::Body>) -> Result<Vec<u8>, Failure> {
    let body = response.into_body();
    if body.content_length().is_some_and(|length| length > MAX_BODY_BYTES) {
        return Err(Failure::TooLarge);
    }
    let mut bytes = Vec::new();
    body.into_reader()
        .take(MAX_BODY_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(ureq::Error::from)?;
    if bytes.len() as u64 > MAX_BODY_BYTES { Err(Failure::TooLarge) } else { Ok(bytes) }
}

/// A request that failed. Only the origin is kept: paths and queries can hold secrets.
#[derive(Debug, thiserror::Error)]
#[error("asked {origin} for {what}: {failure}")]
pub struct RequestError {
    /// Scheme, host and port of the last address tried.
    pub origin: String,
    /// What was asked for.
    pub what: String,
    /// What went wrong.
    pub failure: Failure,
}

/// The ways in which a request fails.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{0}")]
    Connection(String),
    #[error("the request timed out")]
    TimedOut,
    #[error("the download was cut short")]
    Cut,
    #[error("{0}")]
    Certificate(String),
    #[error("it answered {status}")]
    Busy { status: StatusCode, retry_after: Option<Duration> },
    #[error("it answered {status}")]
    Status { status: StatusCode, unset_variable: Option<String> },
    #[error("it redirected more than {MAX_REDIRECTS} times")]
    TooManyRedirects,
    #[error("it redirected to an invalid address, or from HTTPS to HTTP")]
    UnsafeRedirect,
    #[error("the answer is larger than {} MiB", MAX_BODY_BYTES >> 20)]
    TooLarge,
    #[error("{0}")]
    Malformed(String),
}

impl Failure {
    pub(super) fn at(self, url: &Url, what: &str) -> Error {
        let origin = url.origin().ascii_serialization();
        let error = RequestError { origin, what: what.to_owned(), failure: self };
        match error.failure {
            Self::Connection(_)
            | Self::TimedOut
            | Self::Cut
            | Self::Certificate(_)
            | Self::Busy { .. } => Error::Unreachable(error),
            _ => Error::BadAnswer(error),
        }
    }

    /// Gives only the place of the fault: serde's own text quotes the answer, which may echo a token.
    pub(super) fn from_json(error: serde_json::Error) -> Self {
        let (line, column) = (error.line(), error.column());
        Self::Malformed(format!("it is not the JSON expected (line {line}, column {column})"))
    }
}

impl From<ureq::Error> for Failure {
    fn from(error: ureq::Error) -> Self {
        match error {
            ureq::Error::Timeout(_) => Self::TimedOut,
            ureq::Error::Rustls(error) => Self::Certificate(error.to_string()),
            ureq::Error::Io(error) if error.get_ref().is_some_and(|e| e.is::<rustls::Error>()) => {
                Self::Certificate(error.to_string())
            }
            ureq::Error::Io(error) if error.kind() == io::ErrorKind::UnexpectedEof => Self::Cut,
            ureq::Error::Io(error) => Self::Connection(error.to_string()),
            ureq::Error::BadUri(_) => Self::Malformed("the address is not valid".into()),
            error => Self::Connection(error.to_string().escape_debug().to_string()),
        }
    }
}

impl RequestError {
    pub(super) fn hint(&self) -> String {
        match &self.failure {
            Failure::Status { unset_variable: Some(variable), .. } => return unset_hint(variable),
            Failure::Status { status, .. } if matches!(status.as_u16(), 401 | 403) => {
                "give this registry a valid token in .npmrc: `//HOST/:_authToken=${NPM_TOKEN}`"
            }
            Failure::Status { status, .. } if status.as_u16() == 407 => {
                "give the proxy's user and password in its address: `http://USER:PASSWORD@HOST`"
            }
            Failure::Certificate(_) => {
                "add the registry's authority to the system's certificates, or set `cafile` in .npmrc"
            }
            Failure::Connection(_) => "check the network, and `registry` and `proxy` in .npmrc",
            Failure::TimedOut => "check the network, or raise `fetch-timeout` in .npmrc",
            Failure::Cut | Failure::Busy { .. } => "try again, or raise `fetch-retries` in .npmrc",
            _ => "check that `registry` in .npmrc names an npm registry that serves this request",
        }
        .to_owned()
    }
}
