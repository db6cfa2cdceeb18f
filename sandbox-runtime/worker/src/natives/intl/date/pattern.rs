//! CLDR's date patterns, such as `EEEE, d 'de' MMMM`.

use std::fmt;

/// A run of one letter.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Field {
    pub(super) letter: char,
    pub(super) width: usize,
}

/// What a field shows, from the largest unit to the smallest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Unit {
    Era,
    Year,
    Month,
    Weekday,
    Day,
    DayPeriod,
    Hour,
    Minute,
    Second,
    Fraction,
    Zone,
}

impl Field {
    pub(super) fn unit(self) -> Unit {
        match self.letter {
            'G' => Unit::Era,
            'y' | 'Y' => Unit::Year,
            'M' | 'L' => Unit::Month,
            'E' | 'c' | 'e' => Unit::Weekday,
            'd' => Unit::Day,
            'a' | 'b' | 'B' => Unit::DayPeriod,
            'h' | 'H' | 'k' | 'K' => Unit::Hour,
            'm' => Unit::Minute,
            's' => Unit::Second,
            'S' => Unit::Fraction,
            _ => Unit::Zone,
        }
    }

    pub(super) fn is_numeric(self) -> bool {
        match self.unit() {
            Unit::Era | Unit::Weekday | Unit::DayPeriod | Unit::Zone => false,
            Unit::Month => self.width < 3,
            _ => true,
        }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        (0..self.width).try_for_each(|_| fmt::Write::write_char(out, self.letter))
    }
}

pub(super) enum Token<'a> {
    Field(Field),
    /// With its quotes.
    Text(&'a str),
}

pub(super) fn tokens(mut pattern: &str) -> impl Iterator<Item = Token<'_>> {
    std::iter::from_fn(move || {
        let letter = pattern.chars().next()?;
        let mut is_quoted = false;
        let end = pattern.find(|next: char| {
            is_quoted ^= next == '\'';
            if letter.is_ascii_alphabetic() {
                next != letter
            } else {
                !is_quoted && next.is_ascii_alphabetic()
            }
        });
        let text;
        (text, pattern) = pattern.split_at(end.unwrap_or(pattern.len()));
        Some(match letter.is_ascii_alphabetic() {
            true => Token::Field(Field { letter, width: text.len() }),
            false => Token::Text(text),
        })
    })
}

pub(super) fn fields(pattern: &str) -> impl Iterator<Item = Field> {
    tokens(pattern).filter_map(|token| match token {
        Token::Field(field) => Some(field),
        Token::Text(_) => None,
    })
}

pub(super) fn replace_fields<T: ToString>(pattern: &str, replace: impl Fn(Field) -> T) -> String {
    let replaced = tokens(pattern).map(|token| match token {
        Token::Field(field) => replace(field).to_string(),
        Token::Text(text) => text.into(),
    });
    replaced.collect()
}

/// The pattern with `letter` for its hours.
pub(super) fn with_hours(pattern: &str, letter: char) -> String {
    replace_fields(pattern, |field| {
        if field.unit() == Unit::Hour { Field { letter, ..field } } else { field }
    })
}

/// The text that a [`Token::Text`] stands for. Two quotes stand for one.
pub(super) fn unquote(text: &str) -> String {
    text.split("''").map(|piece| piece.replace('\'', "")).collect::<Vec<_>>().join("'")
}

/// `template` with `{0}` and `{1}` filled in.
pub(super) fn fill(template: &str, first: &str, second: &str) -> String {
    template.replace("{0}", first).replace("{1}", second)
}
