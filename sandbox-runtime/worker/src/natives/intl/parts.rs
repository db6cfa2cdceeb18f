//! Formatted text, in the pieces that `formatToParts` gives.

use serde::Serialize;

use crate::engine::{Json, PlainValue};

pub(super) const LITERAL: &str = "literal";

#[derive(Clone, PartialEq, Serialize)]
pub(crate) struct FormattedPart {
    #[serde(rename = "type")]
    pub(super) kind: &'static str,
    pub(super) value: String,
    /// Which end of a range the part belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) source: Option<&'static str>,
}

#[derive(Clone, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub(crate) struct Parts(pub(super) Vec<FormattedPart>);

impl From<Parts> for PlainValue {
    fn from(parts: Parts) -> Self {
        Json(parts).into()
    }
}

impl Parts {
    pub(super) fn push(&mut self, kind: &'static str, value: impl Into<String>) {
        self.push_part(FormattedPart { kind, value: value.into(), source: None });
    }

    /// Adds a symbol or a word. The spaces and direction marks around it become literals.
    pub(super) fn push_trimmed(&mut self, kind: &'static str, text: &str) {
        let is_blank = |c: char| {
            c.is_whitespace()
                || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}')
        };
        let (before, rest) = text.split_at(text.len() - text.trim_start_matches(is_blank).len());
        let (word, after) = rest.split_at(rest.trim_end_matches(is_blank).len());
        self.push(LITERAL, before);
        self.push(kind, word);
        self.push(LITERAL, after);
    }

    pub(super) fn append(&mut self, other: Parts) {
        other.0.into_iter().for_each(|part| self.push_part(part));
    }

    /// `self` in the place of the pattern's `{0}`, with the rest of the pattern as parts of `kind`.
    pub(super) fn within(self, pattern: &str, kind: &'static str) -> Parts {
        let mut all = Parts::default();
        // A pattern may spell the number out instead, as Arabic does for two.
        let (before, after) = pattern.split_once("{0}").unwrap_or((pattern, ""));
        all.push_trimmed(kind, before);
        if before != pattern {
            all.append(self);
        }
        all.push_trimmed(kind, after);
        all
    }

    pub(super) fn characters(&self) -> impl DoubleEndedIterator<Item = char> {
        self.0.iter().flat_map(|part| part.value.chars())
    }

    fn push_part(&mut self, part: FormattedPart) {
        match self.0.last_mut() {
            _ if part.value.is_empty() => {}
            Some(last) if [last.kind, part.kind] == [LITERAL; 2] => {
                last.value += &part.value;
            }
            _ => self.0.push(part),
        }
    }
}

/// `text` with its ASCII digits in another numbering system.
pub(super) fn with_digits(text: &str, digits: &[&str]) -> String {
    let mut written = String::with_capacity(text.len());
    for character in text.chars() {
        match character.to_digit(10) {
            Some(digit) => written += digits[digit as usize],
            None => written.push(character),
        }
    }
    written
}
