//! The pieces of a date's text.

use std::iter::Peekable;

/// A number's further digits are dropped, and do not scale it.
const MOST_DIGITS: usize = 9;

const MONTHS: [&[u8]; 12] = [
    b"jan", b"feb", b"mar", b"apr", b"may", b"jun", b"jul", b"aug", b"sep", b"oct", b"nov", b"dec",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token {
    Number(Number),
    Word(Word),
    /// One of `:-+.)`.
    Mark(u8),
    Space,
    /// Any other character, or a comment in brackets.
    Ignored,
    End,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Number {
    pub(super) value: i32,
    pub(super) digits: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Word {
    Month(i32),
    /// AM or PM, as the hours that it adds.
    HalfOfDay(i32),
    /// A zone's abbreviation, as its hours west of UTC.
    Zone(i32),
    T,
    Z,
    Unknown,
}

impl Number {
    /// Reads the digits as those after a second's decimal point.
    pub(super) fn as_milliseconds(self) -> i32 {
        match self.digits.min(MOST_DIGITS) as u32 {
            digits @ ..3 => self.value * 10_i32.pow(3 - digits),
            digits => self.value / 10_i32.pow(digits - 3),
        }
    }
}

pub(super) struct Tokens<I: Iterator> {
    units: Peekable<I>,
    pub(super) next: Token,
}

impl<I: Iterator<Item = u16>> Tokens<I> {
    pub(super) fn new(units: I) -> Self {
        let mut tokens = Self { units: units.peekable(), next: Token::End };
        tokens.take();
        tokens
    }

    pub(super) fn take(&mut self) -> Token {
        let after = self.scan();
        std::mem::replace(&mut self.next, after)
    }

    /// Takes the next token if `read` makes something of it.
    pub(super) fn take_as<T>(&mut self, read: impl FnOnce(Token) -> Option<T>) -> Option<T> {
        read(self.next).inspect(|_| _ = self.take())
    }

    pub(super) fn skip(&mut self, token: Token) -> bool {
        self.take_as(|next| (next == token).then_some(())).is_some()
    }

    pub(super) fn number(&mut self, fits: impl FnOnce(Number) -> bool) -> Option<Number> {
        self.take_as(|next| match next {
            Token::Number(number) if fits(number) => Some(number),
            _ => None,
        })
    }

    pub(super) fn sign(&mut self) -> Option<i32> {
        self.take_as(|next| match next {
            Token::Mark(b'+') => Some(1),
            Token::Mark(b'-') => Some(-1),
            _ => None,
        })
    }

    fn scan(&mut self) -> Token {
        let Some(&first) = self.units.peek() else { return Token::End };
        if is_digit(&first) {
            return Token::Number(self.scan_number());
        }
        if is_letter(&first) {
            return Token::Word(self.scan_word());
        }
        self.units.next();
        match u8::try_from(first) {
            Ok(mark @ (b':' | b'-' | b'+' | b'.' | b')')) => Token::Mark(mark),
            Ok(b'(') => {
                let mut depth = 1_usize;
                while let Some(unit) = self.units.next_if(|_| depth > 0) {
                    depth += usize::from(unit == b'('.into());
                    depth -= usize::from(unit == b')'.into());
                }
                Token::Ignored
            }
            _ if is_space(first) => Token::Space,
            _ => Token::Ignored,
        }
    }

    fn scan_number(&mut self) -> Number {
        let mut number = Number { value: 0, digits: 0 };
        while let Some(digit) = self.units.next_if(is_digit) {
            if number.value < 10_i32.pow(MOST_DIGITS as u32 - 1) {
                number.value = number.value * 10 + i32::from(digit - u16::from(b'0'));
            }
            number.digits += 1;
        }
        number
    }

    fn scan_word(&mut self) -> Word {
        // A fourth letter is enough to tell a word from every abbreviation.
        let (mut start, mut length) = ([0; 4], 0);
        while let Some(letter) = self.units.next_if(is_letter) {
            if let Some(place) = start.get_mut(length) {
                *place = u8::try_from(letter).unwrap_or(u8::MAX).to_ascii_lowercase();
                length += 1;
            }
        }
        match &start[..length] {
            b"t" => Word::T,
            b"z" => Word::Z,
            b"am" => Word::HalfOfDay(0),
            b"pm" => Word::HalfOfDay(12),
            b"ut" | b"utc" | b"gmt" => Word::Zone(0),
            b"edt" => Word::Zone(4),
            b"est" | b"cdt" => Word::Zone(5),
            b"cst" | b"mdt" => Word::Zone(6),
            b"mst" | b"pdt" => Word::Zone(7),
            b"pst" => Word::Zone(8),
            word => (1..)
                .zip(MONTHS)
                .find(|(_, name)| word.starts_with(name))
                .map_or(Word::Unknown, |(month, _)| Word::Month(month)),
        }
    }
}

fn is_digit(unit: &u16) -> bool {
    u8::try_from(*unit).is_ok_and(|byte| byte.is_ascii_digit())
}

/// V8 takes all from `A` on for a letter, with brackets and the line separators of Unicode.
fn is_letter(unit: &u16) -> bool {
    *unit >= b'A'.into() && !is_space(*unit)
}

fn is_space(unit: u16) -> bool {
    matches!(
        unit,
        0x09..=0x0d | 0x20 | 0xa0 | 0x1680 | 0x2000..=0x200a | 0x202f | 0x205f | 0x3000 | 0xfeff
    )
}
