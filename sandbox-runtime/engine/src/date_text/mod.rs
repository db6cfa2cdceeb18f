//! `Date.parse`, taking and refusing what V8 does.
//!
//! The text is read as ISO 8601 for as long as it is that. The rest is read loosely, and adds to
//! what the start gave. After the `T` of an ISO date, nothing loose is allowed.

mod parts;
mod tokens;

use std::ops::RangeInclusive;

use self::parts::{Offset, ParsedDate, Parts};
use self::tokens::Token::{End, Mark, Space};
use self::tokens::{Token, Tokens, Word};

pub(crate) fn parse(text: &[impl Copy + Into<u16>]) -> Option<ParsedDate> {
    let units = text.iter().map(|&unit| unit.into()).take_while(|&unit| unit != 0);
    let mut parser = Parser { tokens: Tokens::new(units), parts: Parts::new() };
    let has_iso_date = parser.iso_date().is_some();
    let is_iso = if has_iso_date && parser.tokens.skip(Token::Word(Word::T)) {
        parser.iso_time()?;
        true
    } else if has_iso_date && parser.tokens.next == End {
        parser.parts.offset = Some(Offset::west(0));
        true
    } else {
        parser.loose_rest()?;
        false
    };
    parser.parts.finish(is_iso)
}

/// Each method gives nothing when the text is not what it reads.
struct Parser<I: Iterator> {
    tokens: Tokens<I>,
    parts: Parts,
}

impl<I: Iterator<Item = u16>> Parser<I> {
    fn digits(&mut self, count: usize, range: RangeInclusive<i32>) -> Option<i32> {
        let number = self.tokens.number(|next| next.digits == count && range.contains(&next.value));
        Some(number?.value)
    }

    fn iso_date(&mut self) -> Option<()> {
        let year = match self.tokens.sign() {
            Some(sign) => {
                let year = self.digits(6, 0..=999_999)?;
                (sign > 0 || year > 0).then_some(sign * year)?
            }
            None => self.digits(4, 0..=9999)?,
        };
        self.parts.date.push(year)?;
        for most in [12, 31] {
            if self.tokens.skip(Mark(b'-')) {
                let value = self.digits(2, 1..=most)?;
                self.parts.date.push(value)?;
            }
        }
        Some(())
    }

    fn iso_time(&mut self) -> Option<()> {
        let (hour, minute) = self.hours_and_minutes(24)?;
        let (mut second, mut millisecond) = (0, 0);
        if self.tokens.skip(Mark(b':')) {
            second = self.digits(2, 0..=59)?;
            if self.tokens.skip(Mark(b'.')) {
                let fraction = self.tokens.number(|next| hour < 24 || next.value == 0)?;
                millisecond = fraction.as_milliseconds();
            }
        }
        for value in [hour, minute, second, millisecond] {
            self.parts.time.push(value)?;
        }
        if self.tokens.skip(Token::Word(Word::Z)) {
            self.parts.offset = Some(Offset::west(0));
        } else if let Some(sign) = self.tokens.sign() {
            let (hours, minutes) = match self.digits(4, 0..=2359) {
                Some(both) => (both % 100 < 60).then_some((both / 100, both % 100))?,
                None => self.hours_and_minutes(23)?,
            };
            self.parts.offset = Some(Offset { sign, hours, minutes: Some(minutes) });
        }
        (self.tokens.next == End).then_some(())
    }

    fn hours_and_minutes(&mut self, most_hours: i32) -> Option<(i32, i32)> {
        let hours = self.digits(2, 0..=most_hours)?;
        self.tokens.skip(Mark(b':')).then_some(())?;
        Some((hours, self.digits(2, 0..=59)?))
    }

    /// Before the first number, nearly anything is passed over.
    fn loose_rest(&mut self) -> Option<()> {
        let mut saw_number = !self.parts.date.is_empty();
        loop {
            let takes_offset =
                !self.parts.time.is_empty() || self.parts.offset.is_some_and(Offset::is_utc);
            if takes_offset && let Some(sign) = self.tokens.sign() {
                self.loose_offset(sign)?;
                continue;
            }
            match self.tokens.take() {
                End => return Some(()),
                Token::Number(number) => {
                    saw_number = true;
                    self.loose_number(number.value)?;
                }
                Token::Word(word) => self.loose_word(word, saw_number)?,
                Mark(b'+' | b'-' | b')') if saw_number => return None,
                Mark(_) | Space | Token::Ignored => {}
            }
        }
    }

    fn loose_number(&mut self, value: i32) -> Option<()> {
        let Self { tokens, parts } = self;
        if tokens.skip(Mark(b':')) {
            if tokens.skip(Mark(b':')) {
                parts.time.is_empty().then_some(())?;
                parts.time.push(value)?;
                return parts.time.push(0);
            }
            tokens.skip(Mark(b'.'));
            return parts.time.push(value);
        }
        if tokens.skip(Mark(b'.')) && parts.continues_time(value) {
            parts.time.push(value)?;
            let _dropped_if_there_is_no_room =
                parts.time.push(tokens.number(|_| true)?.as_milliseconds());
            parts.time.close();
        } else if let Some(Offset { minutes: minutes @ None, .. }) = &mut parts.offset
            && value < 60
        {
            *minutes = Some(value);
        } else if parts.continues_time(value) {
            parts.time.push(value)?;
            parts.time.close();
            matches!(tokens.next, End | Space | Token::Word(Word::Z) | Mark(b'+' | b'-'))
                .then_some(())?;
        } else {
            parts.date.push(value)?;
            tokens.skip(Mark(b'-'));
        }
        Some(())
    }

    fn loose_word(&mut self, word: Word, saw_number: bool) -> Option<()> {
        match word {
            Word::HalfOfDay(added) if !self.parts.time.is_empty() => {
                self.parts.half_of_day = Some(added);
            }
            Word::Month(month) => {
                self.parts.named_month = Some(month);
                self.tokens.skip(Mark(b'-'));
            }
            Word::Zone(hours) if saw_number => self.parts.offset = Some(Offset::west(hours)),
            Word::Z if saw_number => self.parts.offset = Some(Offset::west(0)),
            _ if saw_number || matches!(self.tokens.next, Token::Number(_)) => return None,
            _ => {}
        }
        Some(())
    }

    fn loose_offset(&mut self, sign: i32) -> Option<()> {
        let number = self.tokens.number(|_| true);
        let (value, digits) = number.map_or((0, 0), |number| (number.value, number.digits));
        let (hours, minutes) = match digits {
            _ if self.tokens.next == Mark(b':') => (value, None),
            1 | 2 => (value, Some(0)),
            3 | 4 => (value / 100, Some(value % 100)),
            _ => return None,
        };
        self.parts.offset = Some(Offset { sign, hours, minutes });
        Some(())
    }
}
