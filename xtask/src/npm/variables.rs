//! Environment variables in the text of a setting.

use super::environment::Environment;

/// Defaults hold further variables only this deep.
const MAX_NESTING: usize = 8;

/// Replaces `${NAME}`, `${NAME?}`, `${NAME-default}` and `${NAME:-default}`, and names the first
/// required variable that is unset.
pub(super) fn expand(text: &str, environment: &Environment) -> (String, Option<String>) {
    let mut unset = None;
    (expand_nested(text, environment, &mut unset, 0), unset)
}

fn expand_nested(
    text: &str,
    environment: &Environment,
    unset: &mut Option<String>,
    depth: usize,
) -> String {
    let (mut expanded, mut rest) = (String::new(), text);
    while depth < MAX_NESTING
        && let Some((before, after)) = rest.split_once("${")
        && let Some((inside, after)) = split_at_closing_brace(after)
    {
        expanded += before.strip_suffix('\\').unwrap_or(before);
        let (name, default) = match inside.split_once('-') {
            Some((name, default)) => (name, Some(default)),
            None => inside.strip_suffix('?').map_or((inside, None), |name| (name, Some(""))),
        };
        let value = match name.strip_suffix(':') {
            None if default.is_some() && environment.is_empty(name) => Some(""),
            bare => environment.text(bare.unwrap_or(name)),
        };
        match (value, default) {
            _ if before.ends_with('\\') => expanded.extend(["${", inside, "}"]),
            (Some(value), _) => expanded += value,
            (None, Some(default)) => {
                expanded += &expand_nested(default, environment, unset, depth + 1)
            }
            (None, None) => {
                expanded.extend(["${", inside, "}"]);
                unset.get_or_insert_with(|| name.to_owned());
            }
        }
        rest = after;
    }
    expanded + rest
}

fn split_at_closing_brace(text: &str) -> Option<(&str, &str)> {
    let mut open = 1_usize;
    let (at, _) = text.match_indices(['{', '}']).find(|&(_, brace)| {
        open = if brace == "{" { open + 1 } else { open - 1 };
        open == 0
    })?;
    Some((&text[..at], &text[at + 1..]))
}
