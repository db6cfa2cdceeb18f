//! Makes texts that a regular expression matches, or nearly.

use std::collections::BTreeSet;

use fastrand::Rng;
use oxc_allocator::Allocator;
use oxc_regular_expression::ast::{
    CharacterClass, CharacterClassContents as Contents, CharacterClassEscapeKind as Escape,
    Disjunction, Term,
};
use oxc_regular_expression::{LiteralParser, Options};

/// `count` samples. They prefer the alternatives whose text is not in `known`.
pub fn samples(source: &str, flags: &str, known: &BTreeSet<&str>, count: usize) -> Vec<String> {
    let allocator = Allocator::default();
    let parser = LiteralParser::new(&allocator, source, Some(flags), Options::default());
    let Ok(pattern) = parser.parse() else { return Vec::new() };
    let mut sampler =
        Sampler { source, known, rng: Rng::with_seed(source.len() as u64), units: Vec::new() };
    let sample = |_| {
        sampler.units.clear();
        sampler.disjunction(&pattern.body);
        let chars = char::decode_utf16(sampler.units.iter().copied());
        chars.filter_map(Result::ok).collect()
    };
    (0..count).map(sample).collect()
}

/// The parts of a pattern that may be whole alternatives.
pub fn alternatives(source: &str) -> impl Iterator<Item = &str> {
    source.split(['|', '(', ')']).map(|part| part.trim_start_matches("?:"))
}

struct Sampler<'a> {
    source: &'a str,
    known: &'a BTreeSet<&'a str>,
    rng: Rng,
    /// UTF-16, since a pattern may spell a character as two surrogates.
    units: Vec<u16>,
}

impl Sampler<'_> {
    fn disjunction(&mut self, disjunction: &Disjunction) {
        let mut choices = Vec::from_iter(&disjunction.body);
        if !self.known.is_empty() && choices.len() > 1 && self.rng.u8(..4) > 0 {
            choices.retain(|it| {
                alternatives(it.span.source_text(self.source))
                    .any(|part| !self.known.contains(part))
            });
        }
        let chosen = self.rng.choice(choices).or_else(|| self.rng.choice(&disjunction.body[..]));
        chosen.iter().flat_map(|it| &it.body).for_each(|term| self.term(term));
    }

    fn term(&mut self, term: &Term) {
        match term {
            _ if self.units.len() > 120 => {}
            Term::Character(it) => self.push(it.value),
            Term::Dot(_) => self.one_of("ab1 .-"),
            Term::CharacterClassEscape(it) => self.escape(it.kind),
            Term::UnicodePropertyEscape(_) => self.one_of("aAéÉжЖ字1"),
            Term::CharacterClass(it) => self.class(it),
            Term::CapturingGroup(it) => self.disjunction(&it.body),
            Term::IgnoreGroup(it) => self.disjunction(&it.body),
            // Either way, what it looks for decides the match.
            Term::LookAroundAssertion(it) if self.rng.bool() => self.disjunction(&it.body),
            Term::Quantifier(it) => {
                let most = it.max.filter(|most| *most < 70).unwrap_or(it.min.saturating_add(3));
                let times =
                    if self.rng.u8(..3) == 0 { it.min } else { self.rng.u64(it.min..=most) };
                (0..times.min(70)).for_each(|_| self.term(&it.body));
            }
            _ => {}
        }
    }

    fn class(&mut self, class: &CharacterClass) {
        if class.negative && self.rng.u8(..5) > 0 {
            return self.one_of("abxA1é");
        }
        match self.rng.choice(&class.body[..]) {
            Some(Contents::Character(it)) => self.push(it.value),
            Some(Contents::CharacterClassRange(it)) => {
                let (least, most) = (it.min.value, it.max.value);
                let inside = self.rng.u32(least..=most);
                let chosen = [least, most, inside, inside][self.rng.usize(..4)];
                self.push(chosen);
            }
            Some(Contents::CharacterClassEscape(it)) => self.escape(it.kind),
            Some(Contents::NestedCharacterClass(it)) => self.class(it),
            _ => self.one_of("aAéÉжЖ字1"),
        }
    }

    fn escape(&mut self, kind: Escape) {
        self.one_of(match kind {
            Escape::D => "00112359",
            Escape::S => "   \t\n",
            Escape::W | Escape::NegativeS | Escape::NegativeD => "abzAZ_1",
            Escape::NegativeW => " -.,é",
        });
    }

    fn one_of(&mut self, chars: &str) {
        let chosen = self.rng.choice(Vec::from_iter(chars.chars()));
        self.push(chosen.map_or(0, u32::from));
    }

    fn push(&mut self, code: u32) {
        match char::from_u32(code) {
            Some(c) => self.units.extend_from_slice(c.encode_utf16(&mut [0; 2])),
            None => self.units.push(code as u16),
        }
    }
}
