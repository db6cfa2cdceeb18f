//! Finding a locale's pattern for a set of fields, which is called a skeleton.
//!
//! This is the matching of UTS 35, "Matching Skeletons", with the distances that ICU4C gives.
//! ICU4X has patterns for a few fixed sets of fields only.

use super::pattern::{Field, Unit, fields, fill, replace_fields};
use crate::engine::Thrown;
use crate::natives::intl::data::{OpenedLocale, not_offered};
use crate::natives::intl::number::Symbols;

const EXTRA_FIELD: i32 = 0x10000;
const MISSING_FIELD: i32 = 0x1000;

/// At most one field for each unit.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Skeleton([Option<Field>; Unit::Zone as usize + 1]);

impl Skeleton {
    /// The fields of a pattern or of a skeleton's text, with those that they imply.
    pub(super) fn of(pattern: &str) -> Self {
        let mut skeleton = Self::default();
        fields(pattern).for_each(|field| skeleton.0[field.unit() as usize] = Some(field));
        if skeleton.has(Unit::Minute) && skeleton.has(Unit::Fraction) {
            skeleton.add('s');
        }
        match skeleton.get(Unit::Hour).map(|hour| hour.letter) {
            Some('h' | 'K') => skeleton.add('a'),
            Some(_) => skeleton.0[Unit::DayPeriod as usize] = None,
            None => {}
        }
        skeleton
    }

    pub(super) fn get(&self, unit: Unit) -> Option<Field> {
        self.0[unit as usize]
    }

    pub(super) fn has(&self, unit: Unit) -> bool {
        self.get(unit).is_some()
    }

    /// Adds a field of one letter, unless its unit is there.
    pub(super) fn add(&mut self, letter: char) {
        let field = Field { letter, width: 1 };
        self.0[field.unit() as usize].get_or_insert(field);
    }

    pub(super) fn fields(&self) -> impl DoubleEndedIterator<Item = Field> {
        self.0.into_iter().flatten()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.fields().next().is_none()
    }

    pub(super) fn filter(&self, keep: impl Fn(Unit) -> bool) -> Self {
        Self(self.0.map(|field| field.filter(|field| keep(field.unit()))))
    }

    pub(super) fn map(&self, change: impl Fn(Field) -> Field) -> Self {
        Self(self.0.map(|field| field.map(&change)))
    }

    pub(super) fn date_and_time(&self) -> (Self, Self) {
        (self.filter(|unit| unit <= Unit::Day), self.filter(|unit| unit > Unit::Day))
    }

    /// The skeleton without the widths that do not change how a field is spelt.
    fn base(&self) -> Self {
        self.map(|field| {
            let is_plain = field.is_numeric() || (field.width <= 3 && field.unit() != Unit::Month);
            Field { width: if is_plain { 1 } else { field.width }, ..field }
        })
    }

    fn distance(&self, offered: &Self) -> i32 {
        let each = self.0.iter().zip(offered.0).map(|pair| match pair {
            (None, None) => 0,
            (None, Some(_)) => EXTRA_FIELD,
            (Some(_), None) => MISSING_FIELD,
            (Some(wanted), Some(offered)) => (position(*wanted) - position(offered)).abs(),
        });
        each.sum()
    }
}

/// Places the forms of one unit on a line, so that like forms lie close together.
fn position(field: Field) -> i32 {
    let variant = 0x10
        * match field.letter {
            'L' | 'K' | 'Y' | 'e' | 'b' | 'O' => 1,
            'c' | 'v' => 2,
            'B' => 3,
            'H' => 10,
            'k' => 11,
            _ => 0,
        };
    match field.width {
        width if field.is_numeric() => 0x100 + variant + width as i32,
        4 => -0x104 - variant,
        5 => -0x101 - variant,
        _ => -0x103 - variant,
    }
}

struct Candidate {
    skeleton: Skeleton,
    pattern: &'static str,
    /// Whether the locale names the skeleton, and so means any widths in which the pattern differs from it.
    is_listed: bool,
}

/// The patterns that a locale has, in the order that settles ties.
pub(super) struct Matcher<'a> {
    data: &'a OpenedLocale,
    candidates: Vec<Candidate>,
    numbering_system: &'a str,
}

impl<'a> Matcher<'a> {
    pub(super) fn new(data: &'a OpenedLocale, numbering_system: &'a str) -> Result<Self, Thrown> {
        let mut candidates: Vec<Candidate> = Vec::new();
        let single = ["G", "y", "M", "E", "d", "a", "H", "m", "s", "S", "v"];
        let styles = data.get("timeStyles")?.fields().chain(data.get("dateStyles")?.fields());
        for pattern in single.into_iter().chain(styles) {
            let skeleton = Skeleton::of(pattern);
            if candidates.iter().all(|known| known.skeleton.base() != skeleton.base()) {
                candidates.push(Candidate { skeleton, pattern, is_listed: false });
            }
        }
        for (text, pattern) in data.entries.list("skeleton/") {
            let listed = Candidate {
                skeleton: Skeleton::of(text),
                pattern: pattern.field(0),
                is_listed: true,
            };
            match candidates.iter_mut().find(|known| known.skeleton == listed.skeleton) {
                Some(known) if known.is_listed => {}
                Some(known) => *known = listed,
                None => candidates.push(listed),
            }
        }
        candidates.sort_by_key(|known| known.skeleton.fields().next().map(|field| field.letter));
        Ok(Self { data, candidates, numbering_system })
    }

    /// With `pads_hours`, the hour has the width that is asked for, not the locale's.
    pub(super) fn pattern(&self, wanted: &Skeleton, pads_hours: bool) -> Result<String, Thrown> {
        let best = self.nearest(wanted);
        if wanted.distance(&best.skeleton) < MISSING_FIELD {
            return Ok(adjust(best, wanted, pads_hours));
        }
        let (date, time) = wanted.date_and_time();
        let [date, time] = [date, time].map(|half| self.assemble(half, wanted, pads_hours));
        let (date, time) = (date?, time?);
        if date.is_empty() || time.is_empty() {
            return Ok(date + &time);
        }
        let style = match wanted.get(Unit::Month).map(|month| month.width) {
            Some(4) if wanted.has(Unit::Weekday) => 0,
            Some(4) => 1,
            Some(3) => 2,
            _ => 3,
        };
        Ok(fill(self.data.get("dateAtTime")?.field(style), &time, &date))
    }

    /// The nearest pattern to some of the wanted fields. ICU4C appends one more for those that it lacks, and no third.
    fn assemble(
        &self,
        fields: Skeleton,
        wanted: &Skeleton,
        pads_hours: bool,
    ) -> Result<String, Thrown> {
        if fields.is_empty() {
            return Ok(String::new());
        }
        let best = self.nearest(&fields);
        let mut pattern = adjust(best, wanted, pads_hours);
        let mut missing = fields.filter(|unit| !best.skeleton.has(unit));
        if let Some(fraction) =
            missing.get(Unit::Fraction).filter(|_| best.skeleton.has(Unit::Second))
        {
            missing = missing.filter(|unit| unit != Unit::Fraction);
            let decimal = Symbols::new(self.data, self.numbering_system, None)?.decimal;
            pattern = replace_fields(&pattern, |field| match field.unit() {
                Unit::Second => format!("{field}{decimal}{fraction}"),
                _ => field.to_string(),
            });
        }
        let next = self.nearest(&missing);
        let Some(last) = missing.fields().rfind(|field| next.skeleton.has(field.unit())) else {
            return Ok(pattern);
        };
        let mut templates =
            self.data.get("append")?.fields().filter_map(|field| field.split_once(' '));
        let (_, template) = templates
            .find(|(letter, _)| Skeleton::of(letter).has(last.unit()))
            .ok_or_else(|| {
                not_offered(
                    "A dayPeriod without an hour, or fractionalSecondDigits without a second,",
                )
            })?;
        Ok(fill(template, &pattern, &adjust(next, wanted, pads_hours)))
    }

    fn nearest(&self, wanted: &Skeleton) -> &Candidate {
        // Of two that are equally near, the one that lacks the smaller units wins.
        let rank = |known: &&Candidate| {
            let lacking = wanted.fields().filter(|field| !known.skeleton.has(field.unit()));
            (
                wanted.distance(&known.skeleton),
                -lacking.map(|field| 1 << field.unit() as i32).sum::<i32>(),
            )
        };
        self.candidates.iter().min_by_key(rank).unwrap_or(&self.candidates[0])
    }
}

/// The candidate's pattern with the widths that are asked for.
fn adjust(candidate: &Candidate, wanted: &Skeleton, pads_hours: bool) -> String {
    replace_fields(candidate.pattern, |field| {
        let unit = field.unit();
        let Some(asked) = wanted.get(unit) else { return field };
        let width = if asked.letter == 'E' { asked.width.max(3) } else { asked.width };
        let listed = candidate.skeleton.get(unit).filter(|_| candidate.is_listed);
        let keeps_width = matches!(unit, Unit::Minute | Unit::Second)
            || (unit == Unit::Hour && !pads_hours)
            || listed.is_some_and(|listed| {
                listed.width == width || listed.is_numeric() != field.is_numeric()
            });
        let keeps_letter = matches!(unit, Unit::Year | Unit::Month | Unit::Weekday | Unit::Hour);
        Field {
            letter: if keeps_letter { field.letter } else { asked.letter },
            width: if keeps_width { field.width } else { width },
        }
    })
}
