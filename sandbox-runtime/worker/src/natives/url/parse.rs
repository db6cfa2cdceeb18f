//! The URL Standard's parser.

use super::record::{UrlRecord, is_drive};

pub(super) fn parse(input: &str, base: Option<&UrlRecord>) -> Option<UrlRecord> {
    let input = without_line_breaks(input.trim_matches(|c| c <= ' '));
    let (input, fragment) = split_off(&input, '#');
    let (input, query) = split_off(input, '?');
    let mut url = match input.split_once(':').filter(|(scheme, _)| is_scheme(scheme)) {
        Some((scheme, rest)) => absolute(UrlRecord::with_scheme(scheme), rest, base)?,
        None => match base? {
            base if base.has_opaque_path => {
                let is_fragment = input.is_empty() && query.is_none() && fragment.is_some();
                relative(input, base).filter(|_| is_fragment)?
            }
            base if base.is_file() => file(input, Some(base))?,
            base => relative(input, base)?,
        },
    };
    if query.is_some() {
        url.set_query(query);
    }
    url.set_fragment(fragment);
    Some(url)
}

fn absolute(mut url: UrlRecord, rest: &str, base: Option<&UrlRecord>) -> Option<UrlRecord> {
    let base = base.filter(|base| base.scheme == url.scheme);
    if url.is_file() {
        return file(rest, base);
    }
    if url.is_special() {
        return match base {
            Some(base) => relative(rest, base),
            None => with_authority(url, rest),
        };
    }
    if let Some(rest) = rest.strip_prefix("//") {
        return with_authority(url, rest);
    }
    if rest.starts_with('/') {
        url.set_path(rest)
    } else {
        url.set_opaque_path(rest)
    }
    Some(url)
}

fn relative(input: &str, base: &UrlRecord) -> Option<UrlRecord> {
    let after_slash = input.strip_prefix(base.slashes());
    if let Some(rest) = after_slash.and_then(|rest| rest.strip_prefix(base.slashes())) {
        return with_authority(UrlRecord::with_scheme(&base.scheme), rest);
    }
    let mut url = base.clone();
    // Node 20: a base's empty query is dropped.
    url.query.take_if(|query| query.is_empty() || !input.is_empty());
    if input.is_empty() {
        return Some(url);
    }
    if after_slash.is_some() {
        url.set_path(input);
    } else {
        url.pop_segment();
        url.push_segments(input);
    }
    Some(url)
}

fn file(input: &str, base: Option<&UrlRecord>) -> Option<UrlRecord> {
    let mut url = UrlRecord { host: Some(String::new()), ..UrlRecord::with_scheme("file") };
    let slashes = url.slashes();
    let starts_with_drive = |path| is_drive(split_before(path, slashes).0);
    let after_slash = input.strip_prefix(slashes);
    match (after_slash.and_then(|rest| rest.strip_prefix(slashes)), base) {
        (Some(rest), _) if starts_with_drive(rest) => url.set_path(rest),
        (Some(rest), _) => {
            let (host, path) = split_before(rest, slashes);
            url.set_host(host)?;
            url.set_path(path);
        }
        (None, None) => url.set_path(input),
        (None, Some(base)) if starts_with_drive(after_slash.unwrap_or(input)) => {
            url.host.clone_from(&base.host);
            url.set_path(input);
        }
        (None, Some(base)) => {
            let Some(rest) = after_slash else { return relative(input, base) };
            url.host.clone_from(&base.host);
            url.path = base.drive().unwrap_or_default().into();
            url.push_segments(rest);
        }
    }
    Some(url)
}

/// Reads `user:password@host:port/path`.
fn with_authority(mut url: UrlRecord, mut input: &str) -> Option<UrlRecord> {
    if url.is_special() {
        input = input.trim_start_matches(url.slashes());
    }
    let (authority, path) = split_before(input, url.slashes());
    let (credentials, server) = authority.rsplit_once('@').unwrap_or(("", authority));
    let (username, password) = split_off(credentials, ':');
    let (host, port) = split_port(server);
    if host.is_empty() && !authority.is_empty() {
        return None;
    }
    url.set_username(username);
    url.set_password(password.unwrap_or_default());
    url.set_host(host)?;
    if let Some(port) = port.filter(|port| !port.is_empty()) {
        let digits = Some(leading_digits(port)).filter(|digits| *digits == port)?;
        url.set_port(Some(digits.parse().ok()?));
    }
    url.set_path(path);
    Some(url)
}

pub(super) fn is_scheme(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '+' | '-' | '.'))
}

/// Tabs go too.
pub(super) fn without_line_breaks(text: &str) -> String {
    text.replace(['\t', '\n', '\r'], "")
}

/// Splits at the first colon outside the brackets of an IPv6 address.
pub(super) fn split_port(server: &str) -> (&str, Option<&str>) {
    let mut in_brackets = false;
    let colon = server.find(|c| {
        in_brackets = c == '[' || (in_brackets && c != ']');
        c == ':' && !in_brackets
    });
    colon.map_or((server, None), |at| (&server[..at], Some(&server[at + 1..])))
}

pub(super) fn leading_digits(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_digit).count()]
}

pub(super) fn split_before<'a>(text: &'a str, marks: &[char]) -> (&'a str, &'a str) {
    text.split_at(text.find(marks).unwrap_or(text.len()))
}

fn split_off(text: &str, mark: char) -> (&str, Option<&str>) {
    text.split_once(mark).map_or((text, None), |(before, after)| (before, Some(after)))
}
