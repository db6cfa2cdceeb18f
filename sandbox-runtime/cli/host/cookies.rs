//! Which cookies of a jar are sent to a URL.

use std::time::SystemTime;

use cookie_store::{CookieDomain, CookiePath};
use serde_json::Value;
use url::Url;

/// The jar and its cookies have the fields that Insomnia gives them.
pub fn sent_to(jar: &Value, url: &Url) -> Vec<Value> {
    let cookies = jar["cookies"].as_array().into_iter().flatten();
    cookies.filter(|cookie| is_sent_to(cookie, url)).cloned().collect()
}

fn is_sent_to(cookie: &Value, url: &Url) -> bool {
    let text = |key: &str| cookie[key].as_str().unwrap_or_default();
    let domain = CookieDomain::try_from(text("domain")).map(|domain| match domain {
        CookieDomain::Suffix(host) if cookie["hostOnly"] == true => CookieDomain::HostOnly(host),
        domain => domain,
    });
    let expiry = humantime::parse_rfc3339(text("expires"));
    domain.is_ok_and(|domain| domain.matches(url))
        && CookiePath::parse(text("path")).is_none_or(|path| path.matches(url))
        && (cookie["secure"] != true || url.scheme() == "https")
        && !expiry.is_ok_and(|expiry| expiry <= SystemTime::now())
}
