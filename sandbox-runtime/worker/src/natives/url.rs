//! WHATWG URLs. JavaScript holds a URL's parts; a setter parses its `href` again.

use serde::Deserialize;
use serde_json::{Value, json};
use url::{Url, quirks};

use crate::engine::{ErrorClass, Json, Thrown};

#[derive(Deserialize)]
pub(super) struct ParseInput {
    input: String,
    base: Option<String>,
}

pub(super) fn parse(ParseInput { input, base }: ParseInput) -> Result<Option<Json<Value>>, Thrown> {
    let parsed = match base {
        Some(base) => Url::parse(&base).and_then(|base| base.join(&input)),
        None => Url::parse(&input),
    };
    Ok(parsed.ok().map(|url| parts(&url)))
}

#[derive(Deserialize)]
pub(super) struct UpdateInput {
    href: String,
    part: UrlPart,
    value: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum UrlPart {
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

pub(super) fn update(
    UpdateInput { href, part, value }: UpdateInput,
) -> Result<Json<Value>, Thrown> {
    let mut url = Url::parse(&href)
        .map_err(|_| Thrown::new("Invalid URL").code("ERR_INVALID_URL").class(ErrorClass::Type))?;
    // The standard's setters ignore a value that does not fit.
    match part {
        UrlPart::Protocol => _ = quirks::set_protocol(&mut url, &value),
        UrlPart::Username => _ = quirks::set_username(&mut url, &value),
        UrlPart::Password => _ = quirks::set_password(&mut url, &value),
        UrlPart::Host => _ = quirks::set_host(&mut url, &value),
        UrlPart::Hostname => _ = quirks::set_hostname(&mut url, &value),
        UrlPart::Port => _ = quirks::set_port(&mut url, &value),
        UrlPart::Pathname => quirks::set_pathname(&mut url, &value),
        UrlPart::Search => quirks::set_search(&mut url, &value),
        UrlPart::Hash => quirks::set_hash(&mut url, &value),
    }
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

fn parts(url: &Url) -> Json<Value> {
    Json(json!({
        "href": quirks::href(url),
        "origin": quirks::origin(url),
        "protocol": quirks::protocol(url),
        "username": quirks::username(url),
        "password": quirks::password(url),
        "host": quirks::host(url),
        "hostname": quirks::hostname(url),
        "port": quirks::port(url),
        "pathname": quirks::pathname(url),
        "search": quirks::search(url),
        "hash": quirks::hash(url),
    }))
}
