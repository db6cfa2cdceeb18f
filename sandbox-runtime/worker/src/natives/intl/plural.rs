//! Plural categories, and choosing a form by them.

use fixed_decimal::Decimal;
use icu_locale::{LanguageIdentifier, Locale};
use icu_plurals::{PluralCategory, PluralRules};
use sandbox_locale_data::{LocaleData, LocaleEntry};
use serde::Deserialize;

use super::data::{not_offered, parse_locale};
use super::rounding::{Rounding, parse_decimal};
use crate::engine::{Json, Thrown};

#[derive(Deserialize)]
pub(crate) struct Rules {
    locale: String,
    ordinal: bool,
}

pub(crate) fn categories(
    Rules { locale, ordinal }: Rules,
) -> Result<Json<Vec<&'static str>>, Thrown> {
    Ok(Json(rules(&parse_locale(&locale)?, ordinal)?.categories().map(name).collect()))
}

#[derive(Deserialize)]
pub(crate) struct Selection {
    rules: Rules,
    rounding: Rounding,
    number: String,
    /// The end of the range that starts at `number`.
    end: Option<String>,
}

pub(crate) fn select(selection: Selection) -> Result<&'static str, Thrown> {
    let locale = parse_locale(&selection.rules.locale)?;
    let rules = rules(&locale, selection.rules.ordinal)?;
    let select = |number: &str| match number.ends_with(|c: char| c.is_ascii_digit()) {
        true => category(&rules, &selection.rounding.apply(parse_decimal(number)?)),
        false => Ok(PluralCategory::Other),
    };
    let start = select(&selection.number)?;
    Ok(name(match selection.end {
        Some(end) => of_range(&locale, start, select(&end)?),
        None => start,
    }))
}

pub(super) fn of(locale: &Locale, number: &Decimal) -> Result<PluralCategory, Thrown> {
    category(&rules(locale, false)?, number)
}

fn category(rules: &PluralRules, number: &Decimal) -> Result<PluralCategory, Thrown> {
    // Some of Node's rules see only the last 18 digits of the integer.
    let last_digits = Decimal::new(number.sign, number.absolute.clone().with_max_position(18));
    let category = rules.category_for(number);
    if rules.category_for(&last_digits) != category {
        return Err(not_offered("The plural category of a number of over 18 digits"));
    }
    Ok(category)
}

/// ICU4X would give the end's category for a pair that CLDR does not list. Node gives `other`.
pub(super) fn of_range(
    locale: &Locale,
    start: PluralCategory,
    end: PluralCategory,
) -> PluralCategory {
    let ranges = LocaleData::root().get(&format!("pluralRanges/{}", locale.id.language));
    let listed =
        ranges.and_then(|ranges| ranges.labelled(&format!("{}-{}", name(start), name(end))));
    listed.and_then(PluralCategory::get_for_cldr_string).unwrap_or(PluralCategory::Other)
}

pub(super) fn form(forms: LocaleEntry, category: PluralCategory) -> &'static str {
    forms.labelled(name(category)).or_else(|| forms.labelled("other")).unwrap_or_default()
}

pub(super) fn name(category: PluralCategory) -> &'static str {
    match category {
        PluralCategory::Zero => "zero",
        PluralCategory::One => "one",
        PluralCategory::Two => "two",
        PluralCategory::Few => "few",
        PluralCategory::Many => "many",
        PluralCategory::Other => "other",
    }
}

fn rules(locale: &Locale, ordinal: bool) -> Result<PluralRules, Thrown> {
    let new = if ordinal { PluralRules::try_new_ordinal } else { PluralRules::try_new_cardinal };
    // Only Portugal has other rules than its language.
    let region = locale.id.region.filter(|region| region.as_str() == "PT");
    new(LanguageIdentifier::from((locale.id.language, None, region)).into())
        .map_err(|_| not_offered(format!("Intl.PluralRules for {locale}")))
}
