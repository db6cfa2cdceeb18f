//! WHATWG URLs as Node 20 reads them. JavaScript holds a URL's parts; a setter parses its `href` again.
//!
//! The `url` crate parses only the hosts, since its `file:` URLs and its setters differ from Node's.
//! Ada, Node's parser, would make every host build C++20 and load its library in each process, and
//! its newer releases answer otherwise than Node 20. A comment that begins "Node 20:" marks where
//! that release leaves the standard.

mod parse;
mod record;
mod setters;

use serde::Deserialize;
use serde_json::{Value, json};
use url::quirks;

use self::record::UrlRecord;
use self::setters::UrlPart;
use crate::engine::{ErrorClass, Json, Thrown};

#[derive(Deserialize)]
pub(super) struct ParseInput {
    input: String,
    base: Option<String>,
}

pub(super) fn parse(ParseInput { input, base }: ParseInput) -> Result<Option<Json<Value>>, Thrown> {
    let parsed = match base {
        Some(base) => parse::parse(&base, None).and_then(|base| parse::parse(&input, Some(&base))),
        None => parse::parse(&input, None),
    };
    Ok(parsed.map(|url| parts(&url)))
}

#[derive(Deserialize)]
pub(super) struct UpdateInput {
    href: String,
    part: UrlPart,
    value: String,
}

pub(super) fn update(
    UpdateInput { href, part, value }: UpdateInput,
) -> Result<Json<Value>, Thrown> {
    let mut url = parse::parse(&href, None).ok_or_else(|| {
        Thrown::new("Invalid URL").code("ERR_INVALID_URL").class(ErrorClass::Type)
    })?;
    setters::set(&mut url, part, &value);
    Ok(parts(&url))
}

pub(super) fn percent_decode(text: String) -> Result<Vec<u8>, Thrown> {
    Ok(percent_encoding::percent_decode_str(&text).collect())
}

pub(super) fn domain_to_ascii(domain: String) -> Result<String, Thrown> {
    Ok(quirks::domain_to_ascii(&domain))
}

pub(super) fn domain_to_unicode(domain: String) -> Result<String, Thrown> {
    Ok(quirks::domain_to_unicode(&domain))
}

fn parts(url: &UrlRecord) -> Json<Value> {
    let marked = |mark: &str, part: &Option<String>| match part.as_deref() {
        None | Some("") => String::new(),
        Some(part) => [mark, part].concat(),
    };
    let hostname = url.host.as_deref().unwrap_or_default();
    Json(json!({
        "href": url.href(),
        "origin": origin(url).as_deref().unwrap_or("null"),
        "protocol": format!("{}:", url.scheme),
        "username": url.username,
        "password": url.password,
        "host": if hostname.is_empty() { String::new() } else { url.host_and_port() },
        "hostname": hostname,
        "port": url.port.map(|port| port.to_string()).unwrap_or_default(),
        "pathname": url.path,
        "search": marked("?", &url.query),
        "hash": marked("#", &url.fragment),
    }))
}

fn origin(url: &UrlRecord) -> Option<String> {
    if url.scheme == "blob" {
        let inner = parse::parse(&url.path, None);
        return origin(&inner.filter(|inner| matches!(inner.scheme.as_str(), "http" | "https"))?);
    }
    (url.is_special() && !url.is_file())
        .then(|| format!("{}://{}", url.scheme, url.host_and_port()))
}
