//! Time zones, from the database that is compiled in.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::{TimeZone, TimeZoneDatabase};
use sandbox_locale_data::LocaleData;

use crate::engine::{Json, Thrown};
use crate::natives::intl::data::range_error;

/// The Gregorian calendar repeats after 400 years, which are this many milliseconds.
const CYCLE: i64 = 146_097 * 86_400_000;

/// The name that Node gives the zone. It is CLDR's, which keeps old spellings such as `Asia/Calcutta`.
pub(crate) fn canonical_name(name: String) -> Result<String, Thrown> {
    let zone = find(alias(&name).unwrap_or(&name))
        .ok()
        .filter(|zone| !zone.is_unknown() && zone.iana_name() != Some("Factory"));
    let spelt = alias(&name).or_else(|| zone.as_ref()?.iana_name());
    spelt.map(Into::into).ok_or_else(|| invalid(&name))
}

/// The zones of places, each under its canonical name.
pub(crate) fn names((): ()) -> Result<Json<Vec<String>>, Thrown> {
    let all = TimeZoneDatabase::bundled();
    let names = all.available().map(|name| name.to_string());
    Ok(Json(
        names
            .filter(|name| name.contains('/') && !name.starts_with("Etc/") && alias(name).is_none())
            .collect(),
    ))
}

fn alias(name: &str) -> Option<&'static str> {
    Some(LocaleData::root().get(&format!("zoneAlias/{}", name.to_ascii_lowercase()))?.field(0))
}

pub(super) fn find(name: &str) -> Result<TimeZone, Thrown> {
    TimeZoneDatabase::bundled().get(name).map_err(|_| invalid(name))
}

fn invalid(name: &str) -> Thrown {
    range_error(format!("Invalid time zone specified: {name}"))
}

/// An instant as the clocks of a zone show it.
pub(super) struct LocalTime {
    /// The instant, moved by whole cycles if it lies beyond the years that jiff has.
    pub(super) instant: Timestamp,
    /// Right in all but its year.
    pub(super) clock: DateTime,
    pub(super) year: i64,
    pub(super) offset_seconds: i32,
    pub(super) is_daylight: bool,
}

impl LocalTime {
    pub(super) fn new(milliseconds: f64, zone: &TimeZone) -> Result<Self, Thrown> {
        let milliseconds = milliseconds as i64;
        let cycles = milliseconds / CYCLE - (milliseconds / CYCLE).clamp(-10, 10);
        let instant = Timestamp::from_millisecond(milliseconds - cycles * CYCLE)
            .map_err(|_| range_error("Invalid time value"))?;
        // jiff would round a fraction before 1970 up, perhaps past a change of the clocks.
        let second =
            instant.checked_sub(jiff::SignedDuration::from_millis(milliseconds.rem_euclid(1000)));
        let rule = zone.to_offset_info(second.unwrap_or(instant));
        let clock = rule.offset().to_datetime(instant);
        Ok(Self {
            instant,
            clock,
            year: i64::from(clock.year()) + cycles * 400,
            offset_seconds: rule.offset().seconds(),
            is_daylight: rule.dst().is_dst(),
        })
    }
}
