//! Ranges of dates, by UTS 35's "Interval Formats" as ICU4C reads them.
//!
//! A range's pattern shows the fields that can differ twice. It changes from the start to the end
//! at the first field that repeats.

use sandbox_locale_data::LocaleEntry;

use super::pattern::{Field, Token, Unit, fields, fill, replace_fields, tokens, with_hours};
use super::skeleton::{Matcher, Skeleton};
use super::writer::Writer;
use super::zone::LocalTime;
use crate::engine::Thrown;
use crate::natives::intl::data::{OpenedLocale, not_offered};
use crate::natives::intl::parts::{LITERAL, Parts};

/// `None` if `pattern` shows both ends alike.
pub(super) fn write(
    writer: &Writer,
    matcher: &Matcher,
    pattern: &str,
    [start, end]: [&LocalTime; 2],
) -> Result<Option<Parts>, Thrown> {
    let shown = Skeleton::of(pattern);
    let has_offset_or_period = shown.fields().any(|field| matches!(field.letter, 'O' | 'B'));
    let has_era = shown.has(Unit::Era) || start.year.min(end.year) < 1;
    let [hour, minute, second] =
        [Unit::Hour, Unit::Minute, Unit::Second].map(|unit| shown.has(unit));
    let has_gap = (minute && !hour)
        || (second && !minute)
        || (hour && shown.has(Unit::Month) && !shown.has(Unit::Day));
    if has_offset_or_period || has_era || has_gap || shown.has(Unit::Fraction) {
        return Err(not_offered(format!("formatRange for the date pattern \"{pattern}\"")));
    }
    let smallest = shown.fields().map(Field::unit).rfind(|unit| *unit != Unit::Zone);
    let smallest = smallest.map(|unit| if unit == Unit::Weekday { Unit::Day } else { unit });
    let Some(differing) = largest_difference(start, end).filter(|unit| Some(*unit) <= smallest)
    else {
        return Ok(None);
    };
    let mut pattern = range_pattern(&writer.data, matcher, shown, differing)?;
    if let Some(hour) = shown.get(Unit::Hour) {
        pattern = with_hours(&pattern, hour.letter);
    }
    let (first, second) = pattern.split_at(first_repeat(&pattern));
    let mut parts = writer.write(first, start)?;
    parts.append(writer.write(second, end)?);
    Ok(Some(mark_sources(parts)))
}

fn largest_difference(start: &LocalTime, end: &LocalTime) -> Option<Unit> {
    let (a, b) = (start.clock, end.clock);
    let units = [
        (Unit::Year, start.year != end.year),
        (Unit::Month, a.month() != b.month()),
        (Unit::Day, a.day() != b.day()),
        (Unit::DayPeriod, a.hour() / 12 != b.hour() / 12),
        (Unit::Hour, a.hour() != b.hour()),
        (Unit::Minute, a.minute() != b.minute()),
        (Unit::Second, a.second() != b.second()),
        (Unit::Fraction, a.millisecond() != b.millisecond()),
    ];
    units.into_iter().find(|unit| unit.1).map(|unit| unit.0)
}

fn range_pattern(
    data: &OpenedLocale,
    matcher: &Matcher,
    shown: Skeleton,
    differing: Unit,
) -> Result<String, Thrown> {
    let fallback = data.get("rangeFallback")?.field(0);
    let twice = |skeleton: &Skeleton| {
        matcher.pattern(skeleton, false).map(|one| fill(fallback, &one, &one))
    };
    let (date, time) = shown.date_and_time();
    if time.is_empty() {
        return date_range(data, date, differing).map_or_else(|| twice(&shown), Ok);
    }
    let listed = Listed::nearest(data, time);
    if differing <= Unit::Day {
        // The ends lie on different days, so each needs enough of its date to tell them apart.
        let mut whole = shown;
        for (letter, unit) in [('d', Unit::Day), ('M', Unit::Month), ('y', Unit::Year)] {
            if date.is_empty() || (listed.is_some() && unit >= differing && !date.has(differing)) {
                whole.add(letter);
            }
        }
        return twice(&whole);
    }
    let times =
        listed.and_then(|listed| listed.pattern(differing).or_else(|| listed.pattern(Unit::Hour)));
    if date.is_empty() {
        return times.map_or_else(|| twice(&time), Ok);
    }
    let date = if times.is_some() { date } else { simplified(date) };
    let times = times.map_or_else(|| twice(&simplified(time)), Ok)?;
    Ok(fill(data.get("dateWithTimeRange")?.field(0), &times, &matcher.pattern(&date, false)?))
}

/// Ranges pad no numbers but seconds, and name zones briefly.
fn simplified(skeleton: Skeleton) -> Skeleton {
    skeleton.map(|field| match field.unit() {
        Unit::Year | Unit::Second => field,
        _ if matches!(field.letter, 'L' | 'c') => field,
        Unit::Month => Field { width: if field.width < 3 { 1 } else { field.width }, ..field },
        Unit::Weekday => Field { width: if field.width <= 3 { 1 } else { field.width }, ..field },
        _ => Field { width: 1, ..field },
    })
}

/// The unit that differs is shown even if it was not asked for.
fn date_range(data: &OpenedLocale, mut date: Skeleton, differing: Unit) -> Option<String> {
    let mut listed = Listed::nearest(data, date)?;
    for (letter, unit) in [('M', Unit::Month), ('y', Unit::Year)] {
        if unit >= differing && !date.has(unit) && date.fields().any(|field| field.unit() > unit) {
            date.add(letter);
            let mut wider = listed.skeleton;
            wider.add(letter);
            let found = Listed::nearest(data, wider)
                .filter(|found| found.skeleton == wider || listed.skeleton == listed.wanted);
            listed = Listed { wanted: listed.wanted, ..found? };
        }
    }
    listed.pattern(differing)
}

/// A locale's range patterns for one skeleton, by the letter of the largest unit that differs.
#[derive(Clone, Copy)]
struct Listed {
    wanted: Skeleton,
    skeleton: Skeleton,
    patterns: LocaleEntry,
}

impl Listed {
    /// Only one with the same units will do.
    fn nearest(data: &OpenedLocale, wanted: Skeleton) -> Option<Self> {
        let wanted = simplified(wanted);
        let plain = wanted.map(|field| match field.letter {
            'z' => Field { letter: 'v', ..field },
            'k' => Field { letter: 'H', ..field },
            'K' => Field { letter: 'h', ..field },
            _ => field,
        });
        let letters =
            |skeleton: &Skeleton| skeleton.fields().map(|field| field.letter).collect::<String>();
        let distance = |listed: &Self| {
            let each = plain.fields().zip(listed.skeleton.fields());
            each.map(|(a, b)| {
                if a.is_numeric() == b.is_numeric() { a.width.abs_diff(b.width) } else { 0x100 }
            })
            .sum::<usize>()
        };
        let all = data.entries.list("range/").into_iter();
        let all =
            all.map(|(text, patterns)| Self { wanted, skeleton: Skeleton::of(text), patterns });
        all.filter(|listed| letters(&listed.skeleton) == letters(&plain)).min_by_key(distance)
    }

    fn pattern(&self, differing: Unit) -> Option<String> {
        let mut patterns = self.patterns.fields().filter_map(|field| field.split_once(' '));
        let (_, pattern) =
            patterns.find(|(letter, _)| fields(letter).any(|field| field.unit() == differing))?;
        Some(replace_fields(pattern, |field| {
            match (self.wanted.get(field.unit()), self.skeleton.get(field.unit())) {
                (Some(wanted), _) if field.unit() == Unit::Zone => wanted,
                (Some(wanted), Some(listed))
                    if listed.width == field.width && field.letter != 'c' =>
                {
                    Field { width: field.width.max(wanted.width), ..field }
                }
                _ => field,
            }
        }))
    }
}

fn first_repeat(pattern: &str) -> usize {
    let (mut seen, mut position) = (Vec::new(), 0);
    for token in tokens(pattern) {
        position += match token {
            Token::Field(field) if seen.contains(&field.letter) => break,
            Token::Field(field) => {
                seen.push(field.letter);
                field.width
            }
            Token::Text(text) => text.len(),
        };
    }
    position
}

/// Each end reaches from the first to the last of the fields that are shown twice.
fn mark_sources(mut parts: Parts) -> Parts {
    let kinds: Vec<_> = parts.0.iter().map(|part| part.kind).collect();
    let fields = || (0..kinds.len()).filter(|&at| kinds[at] != LITERAL);
    let starts: Vec<_> = fields().filter(|&at| kinds[at + 1..].contains(&kinds[at])).collect();
    let ends: Vec<_> = fields().filter(|&at| kinds[..at].contains(&kinds[at])).collect();
    for (source, repeated) in [("startRange", starts), ("endRange", ends)] {
        if let (Some(&first), Some(&last)) = (repeated.first(), repeated.last()) {
            parts.0[first..=last].iter_mut().for_each(|part| part.source = Some(source));
        }
    }
    parts.0.iter_mut().for_each(|part| _ = part.source.get_or_insert("shared"));
    parts
}
