//! The syntax of `.npmrc`.
//!
//! `deno_npmrc` hides the keys for proxies, certificates and time-outs, and quotes lines (tokens
//! too) in its errors, so the lines are read here.

use std::collections::BTreeMap;

/// The keys before the first `[section]`. The last of a repeated key wins, and each
/// `key[]` adds a line to the value of `key`.
pub fn parse(text: &str) -> BTreeMap<String, String> {
    let mut entries = BTreeMap::<String, String>::new();
    let lines = text.trim_start_matches('\u{feff}').split(['\r', '\n']).map(str::trim);
    for line in lines.take_while(|line| !line.starts_with('[')) {
        let Some((key, value)) = line.split_once('=') else { continue };
        let (key, value) = (unquote(key), unquote(value));
        match key.strip_suffix("[]") {
            Some(list) => entries.entry(list.to_owned()).or_default().extend([&value, "\n"]),
            None => drop(entries.insert(key, value)),
        }
    }
    entries
}

/// Takes off quotes, or else a trailing comment.
pub(super) fn unquote(text: &str) -> String {
    let text = text.trim();
    let mut bare = String::new();
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            ';' | '#' => break,
            '\\' => {
                bare.push(characters.next_if(|c| matches!(c, ';' | '#' | '\\')).unwrap_or('\\'))
            }
            _ => bare.push(character),
        }
    }
    let quoted = |text: &str| {
        let within = |quote| text.strip_prefix(quote)?.strip_suffix(quote).map(str::to_owned);
        serde_json::from_str(text).ok().or_else(|| within('"')).or_else(|| within('\''))
    };
    quoted(text).or_else(|| quoted(bare.trim())).unwrap_or_else(|| bare.trim().to_owned())
}
