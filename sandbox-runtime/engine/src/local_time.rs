//! A zone's offset for any time that a `Date` can hold, in milliseconds since 1970.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};

const DAY: i64 = 86_400;
/// Dates and weekdays repeat after 400 years, and so do a zone's last rules.
const CALENDAR_CYCLE: i64 = 146_097 * DAY;
/// jiff ends at the years ±9999. No zone has a change before this, or a new rule after it.
const TABLES_END: i64 = 10 * CALENDAR_CYCLE;

pub(crate) fn offset_at_instant(zone: &TimeZone, time: f64) -> Offset {
    zone.to_offset(within_tables(time))
}

/// A time that a clock change skips or repeats has the offset from before the change.
pub(crate) fn offset_at_local_time(zone: &TimeZone, time: f64) -> Offset {
    match zone.to_ambiguous_timestamp(Offset::UTC.to_datetime(within_tables(time))).offset() {
        AmbiguousOffset::Unambiguous { offset } => offset,
        AmbiguousOffset::Gap { before, .. } => before,
        // Where a zone's table hands over to its rule, jiff can report a repeat that never was.
        AmbiguousOffset::Fold { before, .. } => {
            offset_at_instant(zone, time - f64::from(before.seconds()) * 1000.0)
        }
    }
}

/// The instant at which V8 asks whether it is summer, to name the zone. Outside the range of a
/// 32-bit clock, that is the same date in a year from 2008 to 2035 that has the same calendar.
pub(crate) fn instant_for_name(time: f64) -> Timestamp {
    if (0.0..=f64::from(i32::MAX) * 1000.0).contains(&time) {
        return within_tables(time);
    }
    let civil = Offset::UTC.to_datetime(instant(seconds(time).rem_euclid(CALENDAR_CYCLE)));
    let calendar = |date: Date| (date.in_leap_year(), date.first_of_year().weekday());
    // V8 counts from one such year in steps of twelve, each of which moves the weekday by one.
    let (is_leap, weekday) = calendar(civil.date());
    let year = if is_leap { 1956 } else { 1967 } + 12 * i16::from(weekday.to_sunday_zero_offset());
    let moved = civil.with().year(2008 + (year - 2008).rem_euclid(28)).build();
    moved.and_then(|moved| Offset::UTC.to_timestamp(moved)).expect("both years have the date")
}

fn within_tables(time: f64) -> Timestamp {
    instant(match seconds(time) {
        late @ TABLES_END.. => TABLES_END + late % CALENDAR_CYCLE,
        other => other.max(-TABLES_END),
    })
}

fn seconds(time: f64) -> i64 {
    (time as i64).div_euclid(1000)
}

fn instant(seconds: i64) -> Timestamp {
    Timestamp::from_second(seconds).expect("the time is within jiff's years")
}
