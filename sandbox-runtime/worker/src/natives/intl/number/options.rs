//! The resolved options of an `Intl.NumberFormat`.

use serde::Deserialize;

use crate::natives::intl::rounding::Rounding;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct NumberOptions {
    pub(super) locale: String,
    pub(super) numbering_system: String,
    pub(super) style: Style,
    /// The currency's code or the unit's name.
    pub(super) measure: String,
    /// The `currencyDisplay` or the `unitDisplay`.
    pub(super) display: Display,
    pub(super) accounting: bool,
    pub(super) notation: NumberNotation,
    pub(super) grouping: Grouping,
    pub(super) sign_display: SignDisplay,
    pub(super) rounding: Rounding,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub(super) enum Style {
    Decimal,
    Percent,
    Currency,
    Unit,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub(super) enum Display {
    Code,
    Symbol,
    NarrowSymbol,
    Name,
    Long,
    Short,
    Narrow,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub(super) enum NumberNotation {
    Standard,
    Scientific,
    Engineering,
    CompactShort,
    CompactLong,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Grouping {
    Always,
    Auto,
    Min2,
    Never,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum SignDisplay {
    Auto,
    Always,
    ExceptZero,
    Negative,
    Never,
}

impl NumberOptions {
    pub(super) fn is_compact(&self) -> bool {
        matches!(self.notation, NumberNotation::CompactShort | NumberNotation::CompactLong)
    }

    /// Whether the number's pattern has a currency's symbol or code in it.
    pub(super) fn has_currency_symbol(&self) -> bool {
        self.style == Style::Currency && self.display != Display::Name
    }

    /// Whether the number's pattern has a percent sign in it. Other percentages are written as units.
    pub(super) fn has_percent_sign(&self) -> bool {
        let is_unit = self.style == Style::Unit && self.measure == "percent";
        (self.style == Style::Percent || (is_unit && self.display != Display::Long))
            && !self.is_compact()
    }
}
