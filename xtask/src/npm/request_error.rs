//! How a request to a registry fails, and what mends that.

use std::io;
use std::time::Duration;

use ureq::http::StatusCode;

use super::config_error::unset_hint;

/// The largest tarball or document.
pub(super) const MAX_BODY_BYTES: u64 = 256 << 20;
pub(super) const MAX_REDIRECTS: usize = 10;

/// A request that failed. Only the origin is kept: paths and queries can hold secrets.
#[derive(Debug, thiserror::Error)]
#[error("asked {origin} for {what}: {fault}")]
pub struct RequestError {
    /// Scheme, host and port of the last address tried.
    pub origin: String,
    /// What was asked for.
    pub what: String,
    /// What went wrong.
    pub fault: RequestFault,
}

/// The ways in which a request fails.
#[derive(Debug, thiserror::Error)]
pub enum RequestFault {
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

impl RequestFault {
    /// Whether no answer came, as opposed to an answer that is of no use.
    pub(super) fn is_outage(&self) -> bool {
        matches!(
            self,
            Self::Connection(_)
                | Self::TimedOut
                | Self::Cut
                | Self::Certificate(_)
                | Self::Busy { .. }
        )
    }

    /// Gives only the place of the fault: serde's own text quotes the answer, which may echo a
    /// token.
    pub(super) fn from_json(error: serde_json::Error) -> Self {
        let (line, column) = (error.line(), error.column());
        Self::Malformed(format!("it is not the JSON expected (line {line}, column {column})"))
    }
}

impl From<ureq::Error> for RequestFault {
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
        match &self.fault {
            RequestFault::Status { unset_variable: Some(variable), .. } => return unset_hint(variable),
            RequestFault::Status { status, .. } if matches!(status.as_u16(), 401 | 403) => {
                "give this registry a valid token in .npmrc: `//HOST/:_authToken=${NPM_TOKEN}`"
            }
            RequestFault::Status { status, .. } if status.as_u16() == 407 => {
                "give the proxy's user and password in its address: `http://USER:PASSWORD@HOST`"
            }
            RequestFault::Certificate(_) => {
                "add the registry's authority to the system's certificates, or set `cafile` in .npmrc"
            }
            RequestFault::Connection(_) => "check the network, and `registry` and `proxy` in .npmrc",
            RequestFault::TimedOut => "check the network, or raise `fetch-timeout` in .npmrc",
            RequestFault::Cut | RequestFault::Busy { .. } => "try again, or raise `fetch-retries` in .npmrc",
            _ => "check that `registry` in .npmrc names an npm registry that serves this request",
        }
        .to_owned()
    }
}
