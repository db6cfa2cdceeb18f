//! WHATWG URLs. JavaScript holds a URL's parts; a setter parses its `href` again.

use serde_json::json;
use url::{Url, quirks};

use crate::datum::{Args, Datum, Thrown};

pub(super) fn parse(args: Args) -> Result<Datum, Thrown> {
    let input = args.text(0)?;
    let parsed = match args.text(1) {
        Ok(base) => Url::parse(base).and_then(|base| base.join(input)),
        Err(_) => Url::parse(input),
    };
    Ok(parsed.map_or(Datum::Null, |url| parts(&url)))
}

pub(super) fn update(args: Args) -> Result<Datum, Thrown> {
    let mut url = Url::parse(args.text(0)?)
        .map_err(|_| Thrown::new("Invalid URL").code("ERR_INVALID_URL").class("TypeError"))?;
    let value = args.text(2)?;
    // The standard's setters ignore a value that does not fit.
    match args.text(1)? {
        "protocol" => _ = quirks::set_protocol(&mut url, value),
        "username" => _ = quirks::set_username(&mut url, value),
        "password" => _ = quirks::set_password(&mut url, value),
        "host" => _ = quirks::set_host(&mut url, value),
        "hostname" => _ = quirks::set_hostname(&mut url, value),
        "port" => _ = quirks::set_port(&mut url, value),
        "pathname" => quirks::set_pathname(&mut url, value),
        "search" => quirks::set_search(&mut url, value),
        "hash" => quirks::set_hash(&mut url, value),
        part => return Err(Thrown::new(format!("A URL has no part '{part}'"))),
    }
    Ok(parts(&url))
}

pub(super) fn percent_decode(args: Args) -> Result<Datum, Thrown> {
    Ok(Datum::Bytes(percent_encoding::percent_decode_str(args.text(0)?).collect()))
}

pub(super) fn domain_to_ascii(args: Args) -> Result<Datum, Thrown> {
    Ok(Datum::Text(quirks::domain_to_ascii(args.text(0)?)))
}

pub(super) fn domain_to_unicode(args: Args) -> Result<Datum, Thrown> {
    Ok(Datum::Text(quirks::domain_to_unicode(args.text(0)?)))
}

fn parts(url: &Url) -> Datum {
    let parts = json!({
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
    });
    Datum::Json(parts.to_string())
}
