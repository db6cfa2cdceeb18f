//! Writing an instant by a pattern.

use jiff::tz::TimeZone;
use serde::Deserialize;

use super::pattern::{Field, Token, Unit, fields, tokens, unquote};
use super::zone::{self, LocalTime};
use super::zone_name;
use crate::engine::Thrown;
use crate::natives::intl::data::OpenedLocale;
use crate::natives::intl::parts::{LITERAL, Parts, with_digits};

/// A resolved `Intl.DateTimeFormat`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct DateFormat {
    pub(super) locale: String,
    pub(super) numbering_system: String,
    pub(super) time_zone: String,
    pub(super) pattern: String,
}

pub(super) struct Writer {
    pub(super) data: OpenedLocale,
    pub(super) zone: TimeZone,
    digits: Vec<&'static str>,
}

impl Writer {
    pub(super) fn new(format: &DateFormat) -> Result<Self, Thrown> {
        let data = OpenedLocale::open(&format.locale)?;
        Ok(Self {
            zone: zone::find(&format.time_zone)?,
            digits: data.digits(&format.numbering_system)?,
            data,
        })
    }

    pub(super) fn write(&self, pattern: &str, time: &LocalTime) -> Result<Parts, Thrown> {
        let mut parts = Parts::default();
        for token in tokens(pattern) {
            match token {
                Token::Text(text) => parts.push(LITERAL, unquote(text)),
                Token::Field(field) => {
                    parts.push(part_type(field.unit()), self.field(field, pattern, time)?)
                }
            }
        }
        Ok(parts)
    }

    fn field(&self, field: Field, pattern: &str, time: &LocalTime) -> Result<String, Thrown> {
        let Field { letter, width } = field;
        let number = |value: i64| Ok(with_digits(&format!("{value:0width$}"), &self.digits));
        let name = |list, index: i8| Ok(self.names(list, field)?.field(index as usize).into());
        let clock = time.clock;
        let year = if time.year > 0 { time.year } else { 1 - time.year };
        let hour = i64::from(clock.hour());
        match field.unit() {
            Unit::Era => name("era", (time.year > 0).into()),
            Unit::Year => number(if width == 2 { year % 100 } else { year }),
            Unit::Month if field.is_numeric() => number(clock.month().into()),
            Unit::Month => name("month", clock.month() - 1),
            Unit::Weekday => name("weekday", clock.weekday().to_sunday_zero_offset()),
            Unit::Day => number(clock.day().into()),
            Unit::DayPeriod => self.day_period(field, pattern, time),
            Unit::Hour => number(match letter {
                'h' => (hour + 11) % 12 + 1,
                'K' => hour % 12,
                'k' => (hour + 23) % 24 + 1,
                _ => hour,
            }),
            Unit::Minute => number(clock.minute().into()),
            Unit::Second => number(clock.second().into()),
            Unit::Fraction => {
                number(i64::from(clock.millisecond()) / 10_i64.pow(3 - width.min(3) as u32))
            }
            Unit::Zone => zone_name::write(field, &self.zone, time, &self.data, &self.digits),
        }
    }

    /// The list has AM, PM and noon, and then each part of the day after the hour that it starts.
    fn day_period(&self, field: Field, pattern: &str, time: &LocalTime) -> Result<String, Thrown> {
        let names = self.names("dayPeriod", field)?;
        let hour = time.clock.hour() as usize;
        // Noon lasts as long as the pattern shows twelve o'clock exactly.
        let is_past_the_hour = fields(pattern).any(|shown| match shown.unit() {
            Unit::Minute => time.clock.minute() > 0,
            Unit::Second => time.clock.second() > 0,
            _ => false,
        });
        let noon = if hour == 12 && !is_past_the_hour { names.field(2) } else { "" };
        let periods = names.fields().skip(3).filter_map(|period| period.split_once(' '));
        let has_begun =
            |period: &(&str, &str)| period.0.parse().is_ok_and(|start: usize| start <= hour);
        // The last period runs past midnight.
        let period = periods.clone().filter(has_begun).last().or(periods.last());
        let flexible =
            [noon, period.unwrap_or_default().1].into_iter().find(|name| !name.is_empty());
        Ok(flexible.filter(|_| field.letter == 'B').unwrap_or(names.field(hour / 12)).into())
    }

    fn names(&self, list: &str, field: Field) -> Result<sandbox_locale_data::LocaleEntry, Thrown> {
        let width = match field.width {
            4 => "5",
            5 => "4",
            _ => "3",
        };
        let alone = if matches!(field.letter, 'L' | 'c') { "s" } else { "" };
        self.data.get(&format!("{list}/{width}{alone}"))
    }
}

fn part_type(unit: Unit) -> &'static str {
    match unit {
        Unit::Era => "era",
        Unit::Year => "year",
        Unit::Month => "month",
        Unit::Weekday => "weekday",
        Unit::Day => "day",
        Unit::DayPeriod => "dayPeriod",
        Unit::Hour => "hour",
        Unit::Minute => "minute",
        Unit::Second => "second",
        Unit::Fraction => "fractionalSecond",
        Unit::Zone => "timeZoneName",
    }
}
