//! The names of currencies and units.

use icu_plurals::PluralCategory;

use super::options::{Display, NumberOptions, Style};
use crate::engine::Thrown;
use crate::natives::intl::data::{OpenedLocale, not_offered};
use crate::natives::intl::parts::Parts;
use crate::natives::intl::plural::form;

pub(super) fn currency_symbol<'a>(data: &OpenedLocale, options: &'a NumberOptions) -> &'a str {
    let code = &options.measure;
    let position = match options.display {
        Display::Symbol => 0,
        Display::NarrowSymbol => 1,
        _ => return code,
    };
    data.entries
        .get(&format!("currencySymbol/{code}"))
        .map_or(code, |symbols| symbols.field(position))
}

/// The number with the name of its unit or currency.
pub(super) fn with_name(
    number: Parts,
    plural: PluralCategory,
    data: &OpenedLocale,
    options: &NumberOptions,
) -> Result<Parts, Thrown> {
    let measure = &options.measure;
    Ok(match options.style {
        // Node writes both the symbol and the name there.
        Style::Currency
            if [format!("currencyPattern/{measure}"), "hasLocalCurrencyPattern".into()]
                .iter()
                .any(|key| data.entries.get(key).is_some()) =>
        {
            return Err(not_offered(format!(
                "The currencyDisplay \"name\" for {measure} in {}",
                data.locale
            )));
        }
        Style::Currency => {
            let names = data.entries.get(&format!("currencyName/{measure}"));
            let name = names.map_or(measure.as_str(), |names| form(names, plural));
            number.within(
                &form(data.get("withCurrencyName")?, plural).replace("{1}", name),
                "currency",
            )
        }
        Style::Percent => number.within(&unit_pattern(data, "short", "percent", plural)?, "unit"),
        _ => {
            let width = match options.display {
                Display::Long => "long",
                Display::Narrow => "narrow",
                _ => "short",
            };
            number.within(&unit_pattern(data, width, measure, plural)?, "unit")
        }
    })
}

/// Whether a name goes outside the number's own pattern.
pub(super) fn has_name(options: &NumberOptions) -> bool {
    options.style != Style::Decimal && !options.has_currency_symbol() && !options.has_percent_sign()
}

fn unit_pattern(
    data: &OpenedLocale,
    width: &str,
    unit: &str,
    plural: PluralCategory,
) -> Result<String, Thrown> {
    if let Some(forms) = data.entries.get(&format!("unit/{width}-{unit}")) {
        return Ok(form(forms, plural).into());
    }
    let missing = || not_offered(format!("The unit {unit} for {}", data.locale));
    let (numerator, denominator) =
        unit.split_once("-per-").filter(|pair| pair.0 != "percent").ok_or_else(missing)?;
    let per = data.get(&format!("per/{width}"))?.labelled(denominator).ok_or_else(missing)?;
    Ok(per.replace("{0}", &unit_pattern(data, width, numerator, plural)?))
}
