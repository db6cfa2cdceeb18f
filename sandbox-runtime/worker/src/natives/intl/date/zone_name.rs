//! What a locale calls a time zone at some instant.

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use sandbox_locale_data::LocaleData;

use super::pattern::{Field, replace_fields};
use super::zone::{self, LocalTime};
use crate::engine::Thrown;
use crate::natives::intl::data::{OpenedLocale, not_offered};
use crate::natives::intl::parts::with_digits;

/// A zone that keeps standard time for this long before and after goes by the name of that time.
const HALF_A_YEAR: SignedDuration = SignedDuration::from_hours(184 * 24);

/// The letter `z` asks for a name such as "Eastern Standard Time", `v` for "Eastern Time" and `O` for an offset.
pub(super) fn write(
    field: Field,
    zone: &TimeZone,
    time: &LocalTime,
    data: &OpenedLocale,
    digits: &[&str],
) -> Result<String, Thrown> {
    let is_long = field.width == 4;
    let name = match Names::new(zone, time, data, is_long) {
        Some(names) if field.letter == 'z' => names.specific()?.map(Into::into),
        Some(names) if field.letter == 'v' => names.generic()?,
        _ => None,
    };
    name.map_or_else(|| offset(time.offset_seconds, is_long, data, digits), Ok)
}

/// The long name that the zone's standard or daylight time has at that instant, whatever the season.
pub(crate) fn english_zone_name(
    zone: &TimeZone,
    at: Timestamp,
    is_daylight: bool,
) -> Option<&'static str> {
    let time = LocalTime::new(at.as_millisecond() as f64, zone).ok()?;
    let data = OpenedLocale::open("en-US").ok()?;
    Names::new(zone, &time, &data, true)?.find(if is_daylight { "daylight" } else { "standard" })
}

/// The names of one zone, in one period of its history.
struct Names<'a> {
    data: &'a OpenedLocale,
    zone: &'a TimeZone,
    time: &'a LocalTime,
    is_long: bool,
    id: &'static str,
    /// The group of zones that shares its names, such as "Central European". It is empty if there is none.
    metazone: &'static str,
    /// Whether the zone has daylight time, and its metazone has none.
    has_own_daylight: bool,
}

impl<'a> Names<'a> {
    fn new(
        zone: &'a TimeZone,
        time: &'a LocalTime,
        data: &'a OpenedLocale,
        is_long: bool,
    ) -> Option<Self> {
        let entry =
            LocaleData::root().get(&format!("zone/{}", zone.iana_name()?.to_ascii_lowercase()))?;
        let periods = entry.fields().filter_map(|period| period.split_once(' '));
        let has_begun = |start: &str| {
            start.parse().is_ok_and(|start: i64| start * 1000 <= time.instant.as_millisecond())
        };
        let metazone = periods
            .take_while(|period| has_begun(period.0))
            .last()
            .filter(|_| time.year < 10_000)
            .map_or("", |period| period.1);
        Some(Self {
            data,
            zone,
            time,
            is_long,
            id: entry.field(0),
            metazone: metazone.trim_end_matches('+'),
            has_own_daylight: metazone.ends_with('+'),
        })
    }

    fn find(&self, kind: &str) -> Option<&'static str> {
        let search = |list| {
            let names = self.data.entries.get(&format!("zoneNames/{list}/{kind}"))?;
            names.labelled(self.id).or_else(|| names.labelled(self.metazone))
        };
        // A name that is derived from a place cannot stand in for a daylight name that was dropped.
        let may_derive = self.is_long && (kind != "daylight" || !self.may_be_dropped());
        search(if self.is_long { "long" } else { "short" })
            .or_else(|| search("derived").filter(|_| may_derive))
    }

    /// ICU4X drops the names that fell out of use before 2015. Before 1970 there are none.
    fn may_be_dropped(&self) -> bool {
        self.is_long
            && (1970..2015).contains(&self.time.year)
            && self.name().contains('/')
            && !self.name().starts_with("Etc/")
    }

    fn specific(&self) -> Result<Option<&'static str>, Thrown> {
        let name = self.find(if self.time.is_daylight { "daylight" } else { "standard" });
        if name.is_none() && self.may_be_dropped() {
            return Err(self.missing("long"));
        }
        Ok(name)
    }

    /// The zone that stands for the metazone, in the locale's region or else in the world.
    fn leader(&self) -> Option<TimeZone> {
        let zones =
            |key: &str| self.data.entries.get(key).into_iter().flat_map(|names| names.fields());
        let candidates =
            zones("regionalLeadingZones").chain(zones(&format!("leadingZone/{}", self.metazone)));
        candidates.filter_map(|name| zone::find(name).ok()).find(|zone| {
            Names::new(zone, self.time, self.data, self.is_long)
                .is_some_and(|names| names.metazone == self.metazone)
        })
    }

    fn missing(&self, style: &str) -> Thrown {
        not_offered(format!("A {style} timeZoneName for {} in {}", self.name(), self.time.year))
    }

    fn name(&self) -> &str {
        self.zone.iana_name().unwrap_or_default()
    }

    fn generic(&self) -> Result<Option<String>, Thrown> {
        let (zone, time) = (self.zone, self.time);
        let is_near = |change: &jiff::tz::TimeZoneTransition| {
            change.timestamp().duration_since(time.instant).abs() < HALF_A_YEAR
        };
        let daylight_starts = zone
            .following(time.instant)
            .next()
            .filter(is_near)
            .is_some_and(|next| next.dst().is_dst());
        let daylight_ended =
            zone.preceding(time.instant).next().filter(is_near).is_some_and(|last| {
                zone.preceding(last.timestamp()).next().is_some_and(|before| before.dst().is_dst())
            });
        let keeps_standard = !(time.is_daylight || daylight_starts || daylight_ended);
        let generic =
            self.find("generic").filter(|_| !self.metazone.is_empty() && !self.has_own_daylight);
        let standard =
            self.find("standard").filter(|_| keeps_standard && !self.metazone.is_empty());
        if standard.is_some() && standard != generic {
            return Ok(standard.map(Into::into));
        }
        if let Some(name) = generic {
            // Node adds a place to the name while the zone's clocks differ from its metazone's.
            let leader = self.leader().ok_or_else(|| self.missing("generic"))?;
            let rule = leader.to_offset_info(time.instant);
            if (rule.offset().seconds(), rule.dst().is_dst())
                != (time.offset_seconds, time.is_daylight)
            {
                return Err(self.missing("generic"));
            }
            return Ok(Some(name.into()));
        }
        if self.may_be_dropped() && !self.has_own_daylight {
            return Err(self.missing("generic"));
        }
        let pattern = self.data.get("zoneNames/placePattern")?.field(0);
        let places = [self.data.get("zoneNames/country")?, self.data.get("zoneNames/place")?];
        let place = places.into_iter().find_map(|places| places.labelled(self.id));
        Ok(place.map(|place| pattern.replace("{0}", place)))
    }
}

/// An offset such as "GMT-05:00", or "GMT-5" if it is not long.
fn offset(
    seconds: i32,
    is_long: bool,
    data: &OpenedLocale,
    digits: &[&str],
) -> Result<String, Thrown> {
    let patterns = data.get("offset")?;
    let pattern = patterns.field(if seconds < 0 { 2 } else { 1 });
    let [hours, minutes, seconds] =
        [seconds.abs() / 3600, seconds.abs() / 60 % 60, seconds.abs() % 60];
    let (hours_only, minutes_onward) = pattern.split_at(pattern.rfind('H').map_or(0, |at| at + 1));
    let separator = minutes_onward.split('m').next().unwrap_or_default();
    let pattern = if is_long || minutes > 0 || seconds > 0 { pattern } else { hours_only };
    let text = replace_fields(pattern, |field| match field.letter {
        'H' if is_long => format!("{hours:02}"),
        'H' => hours.to_string(),
        _ if seconds > 0 => format!("{minutes:02}{separator}{seconds:02}"),
        _ => format!("{minutes:02}"),
    });
    Ok(patterns.field(0).replace("{0}", &with_digits(&text, digits)))
}
