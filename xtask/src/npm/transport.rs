//! Connections: proxies, certificates and time-outs, as npm's settings give them.

use std::fs;
use std::time::Duration;

use ureq::tls::{PemItem, RootCerts, parse_pem};
use ureq::unversioned::transport::DefaultConnector;
use ureq::{Agent, Proxy, ProxyProtocol};
use url::Url;
use vendored_command_line::tls;

use super::config_error::ConfigError;
use super::dns::RememberingResolver;
use super::npmrc::{Npmrc, Setting};

/// How long a server may stay silent, unless `fetch-timeout` says otherwise.
const SILENCE_MS: u32 = 30_000;
/// Bounds a server that sends a byte now and then.
const LONGEST_REQUEST: Duration = Duration::from_secs(15 * 60);

pub(super) struct Transport {
    direct: Agent,
    http: Agent,
    https: Agent,
    no_proxy: String,
}

impl Transport {
    pub(super) fn new(npmrc: &Npmrc) -> Result<Self, ConfigError> {
        let tls = tls::config(root_certificates(npmrc)?);
        let silence =
            Some(Duration::from_millis(npmrc.number("fetch-timeout", SILENCE_MS)?.into()))
                .filter(|silence| !silence.is_zero());
        let agent = |proxy| {
            let config = Agent::config_builder()
                .user_agent(concat!("cargo-vendored/", env!("CARGO_PKG_VERSION")))
                .tls_config(tls.clone())
                .proxy(proxy)
                .http_status_as_error(false)
                .max_redirects(0)
                .max_idle_connections(32)
                .max_idle_connections_per_host(16)
                .timeout_connect(silence)
                .timeout_per_read(silence)
                .timeout_per_write(silence)
                .timeout_global(Some(LONGEST_REQUEST))
                .build();
            Agent::with_parts(config, DefaultConnector::default(), RememberingResolver::default())
        };
        let no_proxy = npmrc.get("noproxy").map(|setting| setting.value.clone());
        let no_proxy = no_proxy.or_else(|| Some(variable(npmrc, "no_proxy")?.value));
        Ok(Self {
            direct: agent(None),
            http: agent(proxy(npmrc, &["https_proxy", "http_proxy"])?),
            https: agent(proxy(npmrc, &["https_proxy"])?),
            no_proxy: no_proxy.unwrap_or_default().to_ascii_lowercase(),
        })
    }

    pub(super) fn agent_for(&self, url: &Url) -> &Agent {
        let host = format!(".{}", url.host_str().unwrap_or_default());
        let with_port = format!("{host}:{}", url.port_or_known_default().unwrap_or_default());
        let is_exempt = self.no_proxy.split([',', ' ', '\n']).any(|entry| {
            let domain = format!(".{}", entry.trim_start_matches(['*', '.']));
            entry == "*"
                || domain != "." && (host.ends_with(&domain) || with_port.ends_with(&domain))
        });
        match url.scheme() {
            _ if is_exempt => &self.direct,
            "https" => &self.https,
            _ => &self.http,
        }
    }
}

fn proxy(npmrc: &Npmrc, variables: &[&str]) -> Result<Option<Proxy>, ConfigError> {
    let inherited = variables.iter().find_map(|name| variable(npmrc, name));
    let setting = npmrc.get("https-proxy").or_else(|| npmrc.get("proxy")).or(inherited.as_ref());
    let Some(setting) = setting.filter(|setting| setting.value != "false") else { return Ok(None) };
    let proxy = Proxy::new(&setting.value)
        .ok()
        .filter(|proxy| matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https));
    proxy.map(Some).ok_or_else(|| setting.invalid("the address of an HTTP proxy"))
}

/// A variable by its lower-case or upper-case name.
fn variable(npmrc: &Npmrc, name: &str) -> Option<Setting> {
    [name, &name.to_ascii_uppercase()]
        .into_iter()
        .find_map(|name| Some(Setting::from_variable(name, npmrc.environment.text(name)?)))
}

/// As in npm, `cafile` or `ca` replaces the system's certificates.
fn root_certificates(npmrc: &Npmrc) -> Result<RootCerts, ConfigError> {
    let Some(setting) = npmrc.get("cafile").or_else(|| npmrc.get("ca")) else {
        return Ok(RootCerts::PlatformVerifier);
    };
    let pem = match npmrc.path("cafile") {
        Some(path) => fs::read(&path).map_err(|cause| ConfigError::Unreadable { path, cause })?,
        None => setting.value.clone().into_bytes(),
    };
    let certificates: Vec<_> = parse_pem(pem.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&pem))
        .map_while(Result::ok)
        .filter_map(|item| match item {
            PemItem::Certificate(certificate) => Some(certificate),
            _ => None,
        })
        .collect();
    if certificates.is_empty() {
        return Err(setting.invalid("a list of PEM certificates"));
    }
    Ok(RootCerts::new_with_certs(&certificates))
}
