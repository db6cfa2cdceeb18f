//! `Intl.DateTimeFormat`, in the Gregorian calendar.

mod pattern;
mod range;
mod skeleton;
mod writer;
pub(crate) mod zone;
pub(crate) mod zone_name;

use serde::Deserialize;

use self::pattern::{Unit, fields, fill, with_hours};
use self::skeleton::{Matcher, Skeleton};
use self::writer::{DateFormat, Writer};
use self::zone::LocalTime;
use super::data::OpenedLocale;
use super::parts::Parts;
use crate::engine::Thrown;

/// Either a skeleton, or styles from 0 for `full` to 3 for `short`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct PatternRequest {
    locale: String,
    numbering_system: String,
    skeleton: String,
    date_style: Option<u8>,
    time_style: Option<u8>,
    /// The pattern letter of the hour cycle.
    hour: String,
}

pub(crate) fn find_pattern(request: PatternRequest) -> Result<String, Thrown> {
    let data = OpenedLocale::open(&request.locale)?;
    let hour = request.hour.chars().next().unwrap_or('H');
    let styled = |key, style: u8| data.get(key).map(|patterns| patterns.field(style.into()));
    let pattern = match (request.date_style, request.time_style) {
        (None, None) => None,
        (Some(date), None) => Some(styled("dateStyles", date)?.into()),
        (None, Some(time)) => Some(styled("timeStyles", time)?.into()),
        (Some(date), Some(time)) => Some(fill(
            styled("dateAtTime", date)?,
            styled("timeStyles", time)?,
            styled("dateStyles", date)?,
        )),
    };
    let has_other_hours = |pattern: &str| {
        fields(pattern).any(|field| field.unit() == Unit::Hour && field.letter != hour)
    };
    let skeleton = match pattern {
        None => request.skeleton,
        Some(pattern) if !has_other_hours(&pattern) => return Ok(pattern),
        Some(pattern) => {
            let kept = fields(&pattern).filter(|field| field.unit() != Unit::DayPeriod);
            with_hours(&kept.map(|field| field.to_string()).collect::<String>(), hour)
        }
    };
    let pattern =
        Matcher::new(&data, &request.numbering_system)?.pattern(&Skeleton::of(&skeleton), true)?;
    Ok(with_hours(&pattern, hour))
}

#[derive(Deserialize)]
pub(crate) struct Date {
    format: DateFormat,
    time: f64,
}

pub(crate) fn format(Date { format, time }: Date) -> Result<Parts, Thrown> {
    let writer = Writer::new(&format)?;
    writer.write(&format.pattern, &LocalTime::new(time, &writer.zone)?)
}

#[derive(Deserialize)]
pub(crate) struct DateRange {
    format: DateFormat,
    start: f64,
    end: f64,
}

/// `None` if the format shows both ends alike.
pub(crate) fn format_range(
    DateRange { format, start, end }: DateRange,
) -> Result<Option<Parts>, Thrown> {
    let writer = Writer::new(&format)?;
    let (start, end) = (LocalTime::new(start, &writer.zone)?, LocalTime::new(end, &writer.zone)?);
    let matcher = Matcher::new(&writer.data, &format.numbering_system)?;
    range::write(&writer, &matcher, &format.pattern, [&start, &end])
}
