//! Writing one number.

use fixed_decimal::{Decimal, Sign};
use icu_plurals::PluralCategory;
use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};
use sandbox_locale_data::LocaleEntry;

use super::compact::CompactPatterns;
use super::measure;
use super::options::{Grouping, NumberNotation, NumberOptions, SignDisplay, Style};
use super::symbols::Symbols;
use crate::engine::Thrown;
use crate::natives::intl::data::OpenedLocale;
use crate::natives::intl::parts::{LITERAL, Parts, with_digits};
use crate::natives::intl::plural;
use crate::natives::intl::rounding::parse_decimal;

pub(crate) struct Formatter<'a> {
    pub(crate) data: OpenedLocale,
    options: &'a NumberOptions,
    symbols: Symbols,
    digits: Vec<&'static str>,
    /// The sizes of the first digit group and of the others, then the positive and the negative pattern.
    pattern: LocaleEntry,
    compact: Option<CompactPatterns>,
}

/// A number without the name of its unit.
#[derive(Clone, PartialEq)]
pub(crate) struct Written {
    pub(super) prefix: Parts,
    pub(super) digits: Parts,
    pub(super) suffix: Parts,
    /// The number that decides the plural category, unless that is `other` in every locale.
    pub(super) counted: Option<Decimal>,
}

impl<'a> Formatter<'a> {
    pub(crate) fn new(options: &'a NumberOptions) -> Result<Self, Thrown> {
        let data = OpenedLocale::open(&options.locale)?;
        let system = &options.numbering_system;
        let currency = (options.style == Style::Currency).then_some(options.measure.as_str());
        let pattern = if options.has_currency_symbol() {
            let usual = if options.accounting { "accounting" } else { "standard" };
            let own = data.entries.get(&format!("currencyPattern/{}", options.measure));
            own.map_or_else(|| data.for_system(usual, system), Ok)
        } else {
            data.for_system(if options.has_percent_sign() { "percent" } else { "decimal" }, system)
        };
        let compact = match options.notation {
            _ if !options.is_compact() => None,
            _ if options.has_currency_symbol() => {
                Some(data.for_system("compact/currency", system)?)
            }
            NumberNotation::CompactLong => Some(data.get("compact/long")?),
            _ => Some(data.get("compact/short")?),
        };
        Ok(Self {
            options,
            symbols: Symbols::new(&data, system, currency)?,
            digits: data.digits(system)?,
            pattern: pattern?,
            compact: compact.map(CompactPatterns),
            data,
        })
    }

    /// `number` is as JavaScript prints it.
    pub(crate) fn write(&self, number: &str, is_approximate: bool) -> Result<Written, Thrown> {
        let mut digits = Parts::default();
        let (mut counted, mut compact, mut is_zero) = (None, None, false);
        if number == "NaN" {
            digits.push("nan", self.symbols.nan);
            is_zero = true;
        } else if number.ends_with("Infinity") {
            digits.push("infinity", "∞");
        } else {
            let mut exact = parse_decimal(number)?;
            if self.options.style == Style::Percent {
                exact.multiply_pow10(2);
            }
            let (shown, exponent) = self.scale(&exact);
            is_zero = shown.is_zero();
            self.write_digits(&shown, &mut digits)?;
            if matches!(
                self.options.notation,
                NumberNotation::Scientific | NumberNotation::Engineering
            ) {
                self.write_exponent(exponent, &mut digits);
            }
            if let Some(patterns) = self.compact {
                let category = plural::name(plural::of(&self.data.locale, &shown)?);
                let text = shown.to_string();
                let magnitude = shown.nonzero_magnitude_start() + exponent;
                compact = patterns.pattern(magnitude, &[&text, category, "other"]);
            }
            // A unit agrees with the number as it was before it was made compact.
            counted = match self.options.is_compact() {
                true => Some(self.options.rounding.apply(exact)),
                false if exponent < 0 => None,
                false => Some(Decimal::new(shown.sign, shown.absolute.multiplied_pow10(exponent))),
            };
        }
        let sign = self.sign(number.starts_with('-'), is_zero);
        let pattern = self.signed_pattern(sign != Sign::None || is_approximate, sign, compact);
        let (before, after) = pattern.split_once("{0}").unwrap_or_else(|| {
            // The pattern spells the number out, as French does with "mille".
            digits = Parts::default();
            (&pattern, "")
        });
        let [prefix, suffix] = [before, after]
            .map(|text| self.write_affix(text, sign, is_approximate, compact.is_some()));
        Ok(Written { prefix, digits, suffix, counted })
    }

    pub(crate) fn plural(&self, number: &Written) -> Result<PluralCategory, Thrown> {
        let category = |counted| plural::of(&self.data.locale, counted);
        number.counted.as_ref().map_or(Ok(PluralCategory::Other), category)
    }

    /// The digits that are shown, and the power of ten that the notation divides out.
    fn scale(&self, number: &Decimal) -> (Decimal, i16) {
        let at = |magnitude: i16| {
            let exponent = match self.options.notation {
                NumberNotation::Scientific => magnitude,
                NumberNotation::Engineering => magnitude - magnitude.rem_euclid(3),
                _ => self.compact.map_or(0, |patterns| patterns.exponent(magnitude)),
            };
            let mut scaled = number.clone();
            scaled.multiply_pow10(-exponent);
            (self.options.rounding.apply(scaled), exponent)
        };
        let magnitude = number.nonzero_magnitude_start();
        let (shown, exponent) = at(magnitude);
        // Rounding can carry into the next magnitude, as from 999.9K to 1M.
        let has_carried =
            !shown.is_zero() && shown.nonzero_magnitude_start() + exponent > magnitude;
        if has_carried { at(magnitude + 1) } else { (shown, exponent) }
    }

    fn write_digits(&self, number: &Decimal, parts: &mut Parts) -> Result<(), Thrown> {
        let text = number.absolute.to_string();
        let (integer, fraction) = text.split_once('.').unwrap_or((&text, ""));
        let count = |field: &str| field.parse().unwrap_or(0);
        let (first, others) = (count(self.pattern.field(0)), count(self.pattern.field(1)));
        let fewest_before_first = match self.options.grouping {
            Grouping::Always => 1,
            Grouping::Auto => count(self.data.get("minimumGrouping")?.field(0)),
            Grouping::Min2 => 2,
            Grouping::Never => integer.len(),
        };
        let is_grouped = first > 0 && integer.len() >= first + fewest_before_first;
        let mut start = 0;
        for end in 1..integer.len() {
            let after = integer.len() - end;
            if is_grouped && after >= first && (after - first).is_multiple_of(others) {
                parts.push("integer", with_digits(&integer[start..end], &self.digits));
                parts.push("group", self.symbols.group);
                start = end;
            }
        }
        parts.push("integer", with_digits(&integer[start..], &self.digits));
        if !fraction.is_empty() {
            parts.push("decimal", self.symbols.decimal);
            parts.push("fraction", with_digits(fraction, &self.digits));
        }
        Ok(())
    }

    fn write_exponent(&self, exponent: i16, parts: &mut Parts) {
        parts.push_trimmed("exponentSeparator", self.symbols.exponent);
        if exponent < 0 {
            parts.push_trimmed("exponentMinusSign", self.symbols.minus);
        }
        parts.push("exponentInteger", with_digits(&exponent.abs().to_string(), &self.digits));
    }

    fn sign(&self, is_negative: bool, is_zero: bool) -> Sign {
        match self.options.sign_display {
            SignDisplay::Never => Sign::None,
            SignDisplay::ExceptZero | SignDisplay::Negative if is_zero => Sign::None,
            _ if is_negative => Sign::Negative,
            SignDisplay::Always | SignDisplay::ExceptZero => Sign::Positive,
            SignDisplay::Auto | SignDisplay::Negative => Sign::None,
        }
    }

    /// The pattern around the digits. Any sign goes where its `-` stands.
    fn signed_pattern(&self, is_signed: bool, sign: Sign, compact: Option<&str>) -> String {
        let (positive, negative) = (self.pattern.field(2), self.pattern.field(3));
        match compact {
            Some(pattern) if is_signed => format!("-{pattern}"),
            Some(pattern) => pattern.into(),
            None if !is_signed => positive.into(),
            None if sign == Sign::Negative || negative.contains('-') => negative.into(),
            None => format!("-{positive}"),
        }
    }

    fn write_affix(&self, text: &str, sign: Sign, is_approximate: bool, is_compact: bool) -> Parts {
        let mut parts = Parts::default();
        for piece in text.split_inclusive(['-', '%', '¤']) {
            let words = piece.trim_end_matches(['-', '%', '¤']);
            parts.push_trimmed(if is_compact { "compact" } else { LITERAL }, words);
            match &piece[words.len()..] {
                "-" => {
                    if is_approximate {
                        parts.push_trimmed("approximatelySign", self.symbols.approximately);
                    }
                    match sign {
                        Sign::Negative => parts.push_trimmed("minusSign", self.symbols.minus),
                        Sign::Positive => parts.push_trimmed("plusSign", self.symbols.plus),
                        _ => {}
                    }
                }
                "%" if self.options.style == Style::Unit => {
                    parts.push_trimmed("unit", self.symbols.percent)
                }
                "%" => parts.push_trimmed("percentSign", self.symbols.percent),
                "¤" => parts
                    .push_trimmed("currency", measure::currency_symbol(&self.data, self.options)),
                _ => {}
            }
        }
        parts
    }
}

impl Written {
    /// A currency that is written in letters is kept apart from a digit next to it.
    pub(crate) fn joined(self) -> Parts {
        let Self { mut prefix, digits, suffix, .. } = self;
        let category = |character| CodePointMapData::<GeneralCategory>::new().get(character);
        let needs_space = |kind: Option<&str>, edge: Option<char>, digit: Option<char>| {
            let is_word = |edge: char| {
                !edge.is_whitespace() && !GeneralCategoryGroup::Symbol.contains(category(edge))
            };
            kind == Some("currency")
                && edge.is_some_and(is_word)
                && digit.is_some_and(char::is_numeric)
        };
        let space = |is_needed| if is_needed { "\u{a0}" } else { "" };
        let kind = prefix.0.last().map(|part| part.kind);
        let before = needs_space(kind, prefix.characters().next_back(), digits.characters().next());
        let kind = suffix.0.first().map(|part| part.kind);
        let after = needs_space(kind, suffix.characters().next(), digits.characters().next_back());
        prefix.push(LITERAL, space(before));
        prefix.append(digits);
        prefix.push(LITERAL, space(after));
        prefix.append(suffix);
        prefix
    }
}
