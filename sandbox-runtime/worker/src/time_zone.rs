//! The zone of local time, for `Date` and `Intl` alike.

use jiff::Timestamp;
use jiff::tz::{TimeZone, TimeZoneDatabase};
use sandbox_protocol::HostTimeZone;

/// January and July of 2100, when only a zone's latest rule and latest names hold.
const LATE_SEASONS: [Timestamp; 2] =
    [Timestamp::constant(4_103_654_400, 0), Timestamp::constant(4_119_292_800, 0)];

/// Node carries its own rules too, and prefers them to the system's for every zone that it knows.
pub(crate) fn resolve(HostTimeZone { name, file }: &HostTimeZone) -> TimeZone {
    let bundled = TimeZoneDatabase::bundled().get(name).ok();
    // jiff ignores the case of a name, and Node does not.
    let bundled = bundled.filter(|zone| zone.iana_name() == Some(name));
    bundled
        .or_else(|| TimeZone::tzif(name, file).ok())
        .or_else(|| TimeZone::posix(name).ok())
        .unwrap_or(TimeZone::UTC)
}

/// The name by which `Intl` finds the same rules, or fails to if they are not bundled.
pub(crate) fn name(host: &HostTimeZone) -> String {
    resolve(host).iana_name().unwrap_or(&host.name).to_owned()
}

/// The words in brackets at the end of a date's `toString`. Node gives a date of any year the
/// zone's latest name for standard or daylight time, or else its latest offset.
pub(crate) fn long_name(zone: &TimeZone, time: Timestamp) -> String {
    let rule = zone.to_offset_info(time);
    #[cfg(feature = "intl")]
    if let Some(name) =
        crate::natives::english_zone_name(zone, LATE_SEASONS[0], rule.dst().is_dst())
    {
        return name.into();
    }
    let mut seasons = LATE_SEASONS.into_iter().map(|season| zone.to_offset_info(season));
    let latest = seasons.find(|late| late.dst() == rule.dst()).unwrap_or(rule);
    if latest.abbreviation() == "UTC" {
        return "Coordinated Universal Time".into();
    }
    let minutes = latest.offset().seconds().abs() / 60;
    let sign = if latest.offset().is_negative() { '-' } else { '+' };
    format!("GMT{sign}{:02}:{:02}", minutes / 60, minutes % 60)
}
