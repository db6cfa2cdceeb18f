//! `Intl.NumberFormat`. The pieces of a number are put together as ICU4C, which Node uses, does it.

mod compact;
mod formatter;
mod measure;
mod options;
mod symbols;

use sandbox_locale_data::LocaleData;
use serde::Deserialize;

pub(super) use self::formatter::Formatter;
use self::formatter::Written;
pub(super) use self::options::NumberOptions;
pub(super) use self::symbols::Symbols;
use super::parts::{LITERAL, Parts};
use super::plural;
use crate::engine::Thrown;

#[derive(Deserialize)]
pub(crate) struct Number {
    options: NumberOptions,
    number: String,
}

pub(crate) fn format(Number { options, number }: Number) -> Result<Parts, Thrown> {
    format_one(&options, &number, false)
}

fn format_one(
    options: &NumberOptions,
    number: &str,
    is_approximate: bool,
) -> Result<Parts, Thrown> {
    let formatter = Formatter::new(options)?;
    let written = formatter.write(number, is_approximate)?;
    if !measure::has_name(options) {
        return Ok(written.joined());
    }
    let plural = formatter.plural(&written)?;
    measure::with_name(written.joined(), plural, &formatter.data, options)
}

#[derive(Deserialize)]
pub(crate) struct NumberRange {
    options: NumberOptions,
    start: String,
    end: String,
}

pub(crate) fn format_range(range: NumberRange) -> Result<Parts, Thrown> {
    let options = &range.options;
    let formatter = Formatter::new(options)?;
    let (start, end) = (formatter.write(&range.start, false)?, formatter.write(&range.end, false)?);
    let has_same_affixes = start.prefix == end.prefix && start.suffix == end.suffix;
    if has_same_affixes && start.digits == end.digits {
        return format_one(options, &range.start, true);
    }

    // What stands around both numbers is written once, unless it is a single character.
    let affix_length = start.prefix.characters().chain(start.suffix.characters()).count();
    let is_shared = affix_length > 1 && has_same_affixes;
    let has_exponent = start.digits.0.iter().any(|part| part.kind == "exponentSeparator");
    let is_spaced = has_exponent || (affix_length > 0 && !is_shared);
    let dash = formatter.data.get("numberRange")?.field(0).replace("{0}", "").replace("{1}", "");
    let dash = if is_spaced && dash.trim() == dash { format!(" {dash} ") } else { dash };
    let join = |mut parts: Parts, end: Parts| {
        parts.push(LITERAL, dash);
        parts.append(end);
        parts
    };
    let (first, second) = (start.clone(), end.clone());
    let parts = match is_shared {
        true => Written { digits: join(first.digits, second.digits), ..first }.joined(),
        false => join(first.joined(), second.joined()),
    };
    if !measure::has_name(options) {
        return Ok(parts);
    }
    let (start, end) = (formatter.plural(&start)?, formatter.plural(&end)?);
    let plural = plural::of_range(&formatter.data.locale, start, end);
    measure::with_name(parts, plural, &formatter.data, options)
}

/// How many fraction digits amounts of the currency have.
pub(crate) fn currency_digits(code: String) -> Result<f64, Thrown> {
    let all = LocaleData::root().get("currencyDigits");
    Ok(all.and_then(|all| all.labelled(&code)?.parse().ok()).unwrap_or(2.0))
}
