//! Reads a package's `license` in the spellings that came before SPDX.

use spdx::identifiers::LICENSES;
use spdx::{Expression, Licensee, ParseMode};

/// Lax parsing would guess "BSD" to be one licence in particular.
const MODE: ParseMode = ParseMode { allow_imprecise_license_names: false, ..ParseMode::LAX };
/// Stand in the expression for a term that is no SPDX licence.
const ACCEPTED: &str = "LicenseRef-accepted-as-spelled";
const UNKNOWN: &str = "LicenseRef-unknown";

/// Whether the terms that a package `declared` can be met with the `allowed` licences, and with the
/// other terms that were accepted as they are `spelled`. `None` if it names no known licence.
pub fn can_be_met(declared: &str, allowed: &[Licensee], spelled: &[String]) -> Option<bool> {
    let terms =
        Expression::parse_mode(declared, MODE).ok().or_else(|| respell(declared, spelled))?;
    Some(terms.evaluate(|term| {
        term.to_string() == ACCEPTED || allowed.iter().any(|licence| licence.satisfies(term))
    }))
}

/// Keeps the operators and brackets, and puts each run of words between them into SPDX.
fn respell(declared: &str, spelled: &[String]) -> Option<Expression> {
    // What follows is a file's name, in which "or" is no operator.
    if declared.to_ascii_uppercase().starts_with("SEE LICEN") {
        return None;
    }
    let spaced = declared.replace('(', " ( ").replace(')', " ) ");
    let words = Vec::from_iter(spaced.split_whitespace());
    let is_operator =
        |word: &str| ["(", ")", "OR", "AND"].iter().any(|it| it.eq_ignore_ascii_case(word));
    let runs = words.chunk_by(|one, next| !is_operator(one) && !is_operator(next));
    let parts = runs.map(|run| match run.join(" ") {
        text if is_operator(&text) || Expression::parse_mode(&text, MODE).is_ok() => text,
        text if spelled.contains(&text) => ACCEPTED.into(),
        text => identifier(&text).unwrap_or(UNKNOWN).into(),
    });
    let terms = Expression::parse_mode(&parts.collect::<Vec<_>>().join(" "), MODE).ok()?;
    let names_one = terms.requirements().any(|term| term.req.to_string() != UNKNOWN);
    names_one.then_some(terms)
}

/// The one licence whose identifier or full name is `text`, but for case, punctuation and filler.
fn identifier(text: &str) -> Option<&'static str> {
    let wanted = essence(text);
    let by_identifier = LICENSES.iter().find(|it| essence(it.name) == wanted);
    let found =
        by_identifier.or_else(|| LICENSES.iter().find(|it| essence(it.full_name) == wanted));
    found.map(|licence| licence.name)
}

/// "The Apache License, Version 2.0" and "Apache-2.0" are both `["apache", "2"]`.
fn essence(text: &str) -> Vec<String> {
    let words = text.split([' ', '-', '_', ',']).map(str::to_ascii_lowercase);
    let is_filler = |word: &str| matches!(word, "" | "the" | "license" | "licence" | "version");
    let plain = |word: String| {
        let number = word.strip_prefix('v').filter(|rest| rest.starts_with(char::is_numeric));
        let word = number.unwrap_or(&word);
        word.strip_suffix(".0").unwrap_or(word).to_owned()
    };
    words.filter(|word| !is_filler(word)).map(plain).collect()
}
