//! The setters of `URL`, which ignore a value that does not fit.

use serde::Deserialize;

use super::parse::{is_scheme, leading_digits, split_before, split_port, without_line_breaks};
use super::record::UrlRecord;

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum UrlPart {
    Protocol,
    Username,
    Password,
    Host,
    Hostname,
    Port,
    Pathname,
    Search,
    Hash,
}

pub(super) fn set(url: &mut UrlRecord, part: UrlPart, value: &str) {
    let text = &without_line_breaks(value);
    let after = |mark| {
        (!value.is_empty()).then(|| without_line_breaks(value.strip_prefix(mark).unwrap_or(value)))
    };
    match part {
        UrlPart::Username | UrlPart::Password | UrlPart::Port if !url.has_server() => {}
        UrlPart::Host | UrlPart::Hostname | UrlPart::Pathname if url.has_opaque_path => {}
        UrlPart::Protocol => set_scheme(url, split_before(text, &[':']).0),
        UrlPart::Username => url.set_username(value),
        UrlPart::Password => url.set_password(value),
        UrlPart::Host | UrlPart::Hostname => set_server(url, text, part == UrlPart::Host),
        UrlPart::Port if text.is_empty() => url.set_port(None),
        UrlPart::Port => set_port(url, text),
        UrlPart::Pathname => {
            url.set_path(if text.is_empty() && url.host.is_none() { "/" } else { text })
        }
        UrlPart::Search => url.set_query(after('?').as_deref()),
        UrlPart::Hash => url.set_fragment(after('#').as_deref()),
    }
    if url.has_opaque_path && url.query.is_none() && url.fragment.is_none() {
        // Parsing the URL again would drop these spaces.
        url.path.truncate(url.path.trim_end_matches(' ').len());
    }
}

fn set_scheme(url: &mut UrlRecord, scheme: &str) {
    let wanted = UrlRecord::with_scheme(scheme);
    let fits = is_scheme(scheme)
        && wanted.is_special() == url.is_special()
        && !(wanted.is_file() && (url.has_credentials() || url.port.is_some()))
        && !(url.is_file() && url.host.as_deref() == Some(""));
    if fits {
        url.scheme = wanted.scheme;
        url.set_port(url.port);
    }
}

fn set_server(url: &mut UrlRecord, text: &str, takes_port: bool) {
    let (server, _) = split_before(split_before(text, &['?', '#']).0, url.slashes());
    let (host, port) = if url.is_file() { (server, None) } else { split_port(server) };
    // Node 20: an empty host may come with a port, and most URLs without a host get no empty one.
    let stays_hostless = url.host.is_none() && !url.path.starts_with("//");
    let needs_host =
        stays_hostless || (port.is_none() && (url.has_credentials() || url.port.is_some()));
    if (host.is_empty() && needs_host) || (port.is_some() && !takes_port) {
        return;
    }
    // Node 20: a URL that had no host takes no port with its first one.
    let had_host = url.has_server();
    if url.set_host(host).is_some() && port.is_some() && had_host {
        set_port(url, &text[host.len() + 1..]);
    }
}

fn set_port(url: &mut UrlRecord, text: &str) {
    let digits = leading_digits(text);
    if let Ok(port) = digits.parse() {
        url.set_port(Some(port));
    } else if digits.is_empty()
        && text.contains(|c: char| c.is_ascii_digit())
        && text.starts_with(|c| c > ' ')
    {
        // Node 20: a value such as `a1` removes the port.
        url.set_port(None);
    }
}
