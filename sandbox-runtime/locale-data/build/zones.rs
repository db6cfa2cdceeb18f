//! The names of time zones.
//!
//! Zones that keep the same time share their names through a metazone, such as "Central European".
//! A list of names labels each with a metazone's number or with the CLDR id of a single zone.

use std::collections::{BTreeMap, BTreeSet};

use icu_datetime::provider::time_zones::*;
use icu_locale_core::DataLocale;
use icu_provider::DataIdentifierBorrowed;
use icu_time::TimeZone;
use icu_time::provider::{Baked, MetazoneMembershipKind};
use icu_time::zone::iana::IanaParserExtended;
use icu_time::zone::{TimeZoneVariant, ZoneNameTimestamp};

use crate::source::{items, load};
use crate::table::Table;

/// ICU4X keeps the names that have been in use since the start of 2015.
const HORIZON: i64 = 1_420_070_400;

/// The zones that have been in one metazone since [`HORIZON`].
#[derive(Default)]
struct Members {
    all: BTreeSet<TimeZone>,
    with_daylight: BTreeSet<TimeZone>,
    /// The one that stands for the metazone today.
    leader: Option<TimeZone>,
}

type Metazones = BTreeMap<MetazoneId, Members>;

pub fn copy(table: &mut Table) {
    let metazones = copy_periods(table);
    let mut locales = Vec::new();
    macro_rules! add_locales {
        ($($marker:ident)*) => {
            $(locales.extend(items::<$marker>(table).into_iter().map(|item| item.0));)*
        };
    }
    add_locales! {
        TimezoneNamesGenericLongV1 TimezoneNamesGenericShortV1 TimezoneNamesLocationsOverrideV1
        TimezoneNamesSpecificLongV1 TimezoneNamesSpecificShortV1 TimezoneNamesStandardLongV1
    }
    locales.sort_by(DataLocale::total_cmp);
    locales.dedup();
    for locale in &locales {
        copy_names(table, locale, &metazones);
    }
}

/// `zone/NAME` has the zone's id, then a field for each period: the second that it starts, and its
/// metazone if it has one. A `+` follows if the zone has daylight time and the metazone has none.
fn copy_periods(table: &mut Table) -> Metazones {
    let periods = Baked::SINGLETON_TIMEZONE_PERIODS_V1;
    let leading: BTreeSet<_> = table.fields("und leadingZones").map(String::from).collect();
    let mut metazones = Metazones::new();
    for name in IanaParserExtended::new().iter_all() {
        let zone = name.time_zone;
        let mut fields = vec![zone.as_str().to_owned()];
        let list = periods.index.get(zone.as_str()).and_then(|at| periods.list.get(at));
        let changes =
            list.into_iter().flat_map(|list| list.variable.iter().map(|period| period.0.0));
        let mut starts = [ZoneNameTimestamp::far_in_past()].into_iter().chain(changes).peekable();
        while let Some(start) = starts.next() {
            let Some((offsets, Some(metazone))) = periods.get(zone, start) else {
                fields.push(format!("{} ", epoch_seconds(start)));
                continue;
            };
            let mark =
                if metazone.kind == MetazoneMembershipKind::CustomVariants { "+" } else { "" };
            fields.push(format!("{} {}{mark}", epoch_seconds(start), metazone.id));
            let end = starts.peek().copied().map(epoch_seconds);
            let members = metazones.entry(metazone.id).or_default();
            if end.is_none_or(|end| end > HORIZON) {
                members.all.insert(zone);
                members.with_daylight.extend(offsets.daylight.map(|_| zone));
            }
            if end.is_none() && leading.contains(zone.as_str()) {
                members.leader = Some(zone);
                table.insert(
                    &<_>::default(),
                    &format!("leadingZone/{}", metazone.id),
                    [name.canonical],
                );
            }
        }
        table.insert(&<_>::default(), &format!("zone/{}", name.normalized.to_lowercase()), fields);
    }
    metazones
}

fn epoch_seconds(time: ZoneNameTimestamp) -> i64 {
    let [epoch, time] = [ZoneNameTimestamp::from_epoch_seconds(0), time].map(|time| {
        let utc = time.to_zoned_date_time_iso();
        let hours = utc.date.to_rata_die().to_i64_date() * 24 + i64::from(utc.time.hour.number());
        hours * 3600 + i64::from(utc.time.minute.number()) * 60
    });
    time - epoch
}

fn copy_names(table: &mut Table, locale: &DataLocale, metazones: &Metazones) {
    let id = DataIdentifierBorrowed::for_locale(locale);
    let places = load::<TimezoneNamesLocationsOverrideV1>(id);
    let root_places = load::<TimezoneNamesLocationsRootV1>(id);
    let long = load::<TimezoneNamesSpecificLongV1>(id);
    let short = load::<TimezoneNamesSpecificShortV1>(id);
    let standard = load::<TimezoneNamesStandardLongV1>(id);
    let (places, long, standard) = (places.get(), long.get(), standard.get());

    let all_places = root_places.get().locations.iter().chain(places.locations.iter());
    let place_of: BTreeMap<_, _> = all_places.map(|(zone, place)| (zone.as_str(), place)).collect();
    let generic_place = &places.pattern_generic;
    table.insert(
        locale,
        "zoneNames/place",
        place_of.iter().map(|(zone, place)| format!("{zone} {place}")),
    );
    table.insert(locale, "zoneNames/placePattern", [generic_place.interpolate(["{0}"])]);

    let lists = ["und", locale.language.as_str()].map(|id| format!("{id} zoneNames/missing"));
    let missing: BTreeSet<_> =
        lists.iter().flat_map(|key| table.fields(key)).map(String::from).collect();
    for (key, variant, specific_place) in [
        ("standard", TimeZoneVariant::Standard, &places.pattern_standard),
        ("daylight", TimeZoneVariant::Daylight, &places.pattern_daylight),
    ] {
        // ICU4X leaves out a long name that it can get from another list, or from the name of a place.
        let derived = metazones.iter().filter_map(|(metazone, members)| {
            let is_shared = variant == TimeZoneVariant::Standard
                && long.use_standard.binary_search(metazone).is_ok();
            if let Some(name) = standard.defaults.get(metazone).filter(|_| is_shared) {
                return Some(format!("{metazone} {name}"));
            }
            let is_missing = |zone: TimeZone| missing.contains(&format!("{}/{key}", zone.as_str()));
            let zones = if key == "daylight" { &members.with_daylight } else { &members.all };
            let names: BTreeSet<_> = zones.iter().map(|zone| place_of.get(zone.as_str())).collect();
            if names.len() != 1 || members.leader.is_some_and(is_missing) {
                return None;
            }
            let place = (*names.first()?)?;
            let pattern = if is_shared { generic_place } else { specific_place };
            Some(format!("{metazone} {}", pattern.interpolate([place])))
        });
        table.insert(locale, &format!("zoneNames/long/{key}"), specific_fields(long, variant));
        table.insert(locale, &format!("zoneNames/derived/{key}"), derived);
        table.insert(
            locale,
            &format!("zoneNames/short/{key}"),
            specific_fields(short.get(), variant),
        );
    }
    let generic = generic_fields(load::<TimezoneNamesGenericLongV1>(id).get());
    table.insert(locale, "zoneNames/long/generic", generic);
    let generic = generic_fields(load::<TimezoneNamesGenericShortV1>(id).get());
    table.insert(locale, "zoneNames/short/generic", generic);
}

fn specific_fields(names: &MetazoneSpecificNames, wanted: TimeZoneVariant) -> Vec<String> {
    use zerovec::ule::AsULE;
    let zones = names.overrides.iter().map(|(key, name)| {
        let (zone, variant) = <(TimeZone, TimeZoneVariant)>::from_unaligned(*key);
        (variant, format!("{} {name}", zone.as_str()))
    });
    let metazones = names.defaults.iter().map(|(key, name)| {
        let (metazone, variant) = <(MetazoneId, TimeZoneVariant)>::from_unaligned(*key);
        (variant, format!("{metazone} {name}"))
    });
    zones.chain(metazones).filter(|field| field.0 == wanted).map(|field| field.1).collect()
}

fn generic_fields(names: &MetazoneGenericNames) -> Vec<String> {
    let zones = names.overrides.iter().map(|(zone, name)| format!("{} {name}", zone.as_str()));
    zones
        .chain(names.defaults.iter().map(|(metazone, name)| format!("{metazone} {name}")))
        .collect()
}
