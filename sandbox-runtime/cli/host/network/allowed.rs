//! One `--allow-net` value.

use std::str::FromStr;

use url::{Host, Url};

/// A host, on one port or on any.
#[derive(Debug, Clone)]
pub struct AllowedHost {
    host: Host,
    port: Option<u16>,
}

impl AllowedHost {
    /// Names are compared as written, not by their addresses, and cover no subdomain.
    pub(super) fn covers(&self, url: &Url) -> bool {
        url.host().is_some_and(|host| host == self.host)
            && self.port.is_none_or(|port| url.port_or_known_default() == Some(port))
    }
}

impl FromStr for AllowedHost {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "give HOST or HOST:PORT, such as example.com, 127.0.0.1:8080 or [::1], \
                            with no scheme, path or wildcard";
        let (host, port) = match text.rsplit_once(':') {
            Some((host, port)) if !text.ends_with(']') => (host, Some(port.parse().or(Err(FORM))?)),
            _ => (text, None),
        };
        let host = Host::parse(host).ok().filter(|_| !host.contains('*'));
        Ok(Self { host: host.ok_or(FORM)?, port })
    }
}
