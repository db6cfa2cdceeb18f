//! Language tags, and what a locale prefers.

use icu_locale::{Locale, LocaleCanonicalizer, LocaleDirectionality, LocaleExpander};
use sandbox_locale_data::LocaleData;
use serde::{Deserialize, Serialize};

use super::data::{OpenedLocale, not_offered, parse_locale, shared};
use crate::engine::{Json, Thrown};

pub(crate) fn canonicalize(tag: String) -> Result<String, Thrown> {
    // ICU4X takes no language of five to eight letters, such as "default". A private-use one stands in for it.
    let (language, rest) = tag.split_at(tag.find('-').unwrap_or(tag.len()));
    if (5..=8).contains(&language.len()) && language.chars().all(|c| c.is_ascii_alphabetic()) {
        return Ok(canonicalize(format!("qaa{rest}"))?.replacen(
            "qaa",
            &language.to_lowercase(),
            1,
        ));
    }
    let mut locale = parse_locale(&tag)?;
    LocaleCanonicalizer::new_extended().canonicalize(&mut locale);
    // ICU4X does not know the old names of calendars.
    let tag = locale.to_string().replace("-ca-islamicc", "-ca-islamic-civil");
    Ok(tag.replace("-ca-ethiopic-amete-alem", "-ca-ethioaa"))
}

pub(crate) fn maximize(tag: String) -> Result<String, Thrown> {
    Ok(maximized(&tag)?.to_string())
}

pub(crate) fn minimize(tag: String) -> Result<String, Thrown> {
    let mut locale = parse_locale(&tag)?;
    if locale.id.language.is_unknown() {
        return Err(not_offered(format!("Minimizing {tag}")));
    }
    LocaleExpander::new_extended().minimize(&mut locale.id);
    Ok(locale.to_string())
}

fn maximized(tag: &str) -> Result<Locale, Thrown> {
    // ICU4X leaves the unknown language alone, where CLDR makes it English.
    let mut locale = parse_locale(if tag == "und" { "en" } else { tag })?;
    LocaleExpander::new_extended().maximize(&mut locale.id);
    if locale.id.language.is_unknown() {
        return Err(not_offered(format!("The likely language of {tag}")));
    }
    Ok(locale)
}

#[derive(Deserialize)]
pub(crate) struct Match {
    tag: String,
    service: String,
}

/// The longest start of the tag that is one of Node's locales for the service.
pub(crate) fn find(Match { tag, service }: Match) -> Result<Option<&'static str>, Thrown> {
    let starts_tag = |known: &&str| {
        tag.strip_prefix(known).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
    };
    Ok(shared(&format!("locales/{service}")).filter(starts_tag).max_by_key(|known| known.len()))
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Defaults {
    calendar: &'static str,
    hour_cycle: &'static str,
    numbering_system: &'static str,
}

pub(crate) fn defaults(tag: String) -> Result<Json<Defaults>, Thrown> {
    let data = OpenedLocale::open(&tag)?;
    Ok(Json(Defaults {
        calendar: data.get("calendar")?.field(0),
        hour_cycle: data.get("hourCycle")?.field(0),
        numbering_system: data.get("numberingSystem")?.field(0),
    }))
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Conventions {
    right_to_left: bool,
    /// One digit each: the first day, the fewest days in a year's first week, and the days of the weekend.
    week: &'static str,
}

pub(crate) fn conventions(tag: String) -> Result<Json<Conventions>, Thrown> {
    let id = maximized(&tag)?.id;
    let weeks = LocaleData::root().get("weeks");
    let week_in = |region: &str| weeks?.labelled(region);
    let week = id.region.and_then(|region| week_in(region.as_str())).or_else(|| week_in("other"));
    Ok(Json(Conventions {
        right_to_left: LocaleDirectionality::new_extended().is_right_to_left(&id),
        week: week.unwrap_or_default(),
    }))
}
