//! One request, with its redirects and retries.

use std::io::Read;
use std::time::Duration;

use ureq::http::Response;
use url::Url;

use super::config_error::ConfigError;
use super::credentials::{Credential, credential_for};
use super::error::{NpmError, Result};
use super::npmrc::Npmrc;
use super::registry_address::{RegistryAddress, is_http};
use super::request_error::{MAX_BODY_BYTES, MAX_REDIRECTS, RequestFault};
use super::transport::Transport;

pub(super) const JSON: &str = "application/json";
pub(super) const TARBALL: &str = "*/*";

pub(super) struct RegistryQuery<'a> {
    /// What is asked for, in words for an error.
    pub(super) what: &'a str,
    pub(super) registry: &'a RegistryAddress,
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
    pub(super) fn send(&self, request: &RegistryQuery) -> Result<Vec<u8>> {
        let mut pause = self.first_pause;
        for _ in 0..self.retries {
            let asked_pause = match self.follow_redirects(request) {
                Err(NpmError::Unreachable(error)) => match error.fault {
                    RequestFault::Certificate(_) => return Err(NpmError::Unreachable(error)),
                    RequestFault::Busy { retry_after, .. } => retry_after,
                    _ => None,
                },
                outcome => return outcome,
            };
            std::thread::sleep(asked_pause.unwrap_or(pause).min(self.longest_pause));
            pause = pause.saturating_mul(4);
        }
        self.follow_redirects(request)
    }

    /// Redirects are followed here so that each address gets only its own credential.
    fn follow_redirects(&self, request: &RegistryQuery) -> Result<Vec<u8>> {
        let mut url = request.url.clone();
        for _ in 0..=MAX_REDIRECTS {
            let credential = credential_for(&url, request.registry, &self.npmrc)?;
            let fail = |fault| NpmError::request(fault, &url, request.what);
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
                    .ok_or_else(|| fail(RequestFault::UnsafeRedirect))?,
                408 | 429 | 500.. => {
                    let seconds = header("retry-after").and_then(|text| text.parse().ok());
                    let retry_after = seconds.map(Duration::from_secs);
                    return Err(fail(RequestFault::Busy {
                        status: response.status(),
                        retry_after,
                    }));
                }
                _ => {
                    let unset_variable = match credential {
                        Some(Credential::Unset(variable)) => Some(variable),
                        _ => None,
                    };
                    return Err(fail(RequestFault::Status {
                        status: response.status(),
                        unset_variable,
                    }));
                }
            };
        }
        Err(NpmError::request(RequestFault::TooManyRedirects, &url, request.what))
    }

    fn exchange(
        &self,
        request: &RegistryQuery,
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

fn read_body(response: Response<ureq::Body>) -> Result<Vec<u8>, RequestFault> {
    let body = response.into_body();
    if body.content_length().is_some_and(|length| length > MAX_BODY_BYTES) {
        return Err(RequestFault::TooLarge);
    }
    let mut bytes = Vec::new();
    body.into_reader()
        .take(MAX_BODY_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(ureq::Error::from)?;
    if bytes.len() as u64 > MAX_BODY_BYTES { Err(RequestFault::TooLarge) } else { Ok(bytes) }
}
