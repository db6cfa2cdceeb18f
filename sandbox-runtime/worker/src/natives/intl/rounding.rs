//! ECMA-402's digit options, applied to an exact decimal.

use fixed_decimal::{Decimal, RoundingIncrement, SignedRoundingMode, UnsignedRoundingMode};
use serde::Deserialize;

use super::data::not_offered;
use crate::engine::Thrown;

/// The most digits on either side of the point. It keeps every position well within an `i16`.
const MAX_DIGITS: i16 = 10_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Rounding {
    minimum_integer_digits: u8,
    minimum_fraction_digits: Option<u8>,
    maximum_fraction_digits: Option<u8>,
    minimum_significant_digits: Option<u8>,
    maximum_significant_digits: Option<u8>,
    rounding_mode: Mode,
    rounding_increment: u16,
    rounding_priority: Priority,
    trailing_zero_display: TrailingZeros,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Mode {
    Ceil,
    Floor,
    Expand,
    Trunc,
    HalfCeil,
    HalfFloor,
    HalfExpand,
    HalfTrunc,
    HalfEven,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
enum Priority {
    Auto,
    MorePrecision,
    LessPrecision,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
enum TrailingZeros {
    Auto,
    StripIfInteger,
}

impl Rounding {
    /// The number with exactly the digits that are shown.
    pub(super) fn apply(&self, mut number: Decimal) -> Decimal {
        let significant = |number: &Decimal, digits: Option<u8>| {
            Some(number.nonzero_magnitude_start() + 1 - i16::from(digits?))
        };
        let fraction = |digits: Option<u8>| Some(-i16::from(digits?));
        let last_significant = significant(&number, self.maximum_significant_digits);
        let last_fraction = fraction(self.maximum_fraction_digits);
        let by_significance = match (last_significant, last_fraction) {
            (Some(significant), Some(fraction)) => {
                (significant <= fraction) == (self.rounding_priority == Priority::MorePrecision)
            }
            (significant, _) => significant.is_some(),
        };
        let last = if by_significance { last_significant } else { last_fraction };
        let (zeros, increment) = self.increment();
        number.round_with_mode_and_increment(last.unwrap_or(0) + zeros, self.mode(), increment);

        number.trim_start();
        number.trim_end();
        let is_integer = number.nonzero_magnitude_end() >= 0;
        if !is_integer || self.trailing_zero_display == TrailingZeros::Auto {
            let shown = match by_significance {
                true => significant(&number, self.minimum_significant_digits),
                false => fraction(self.minimum_fraction_digits),
            };
            number.pad_end(shown.unwrap_or(0).min(0));
        }
        number.pad_start(self.minimum_integer_digits.into());
        number
    }

    /// The increment as a power of ten and a factor.
    fn increment(&self) -> (i16, RoundingIncrement) {
        let text = self.rounding_increment.to_string();
        let factor = text.trim_end_matches('0');
        let increment = match factor {
            "2" => RoundingIncrement::MultiplesOf2,
            "5" => RoundingIncrement::MultiplesOf5,
            "25" => RoundingIncrement::MultiplesOf25,
            _ => RoundingIncrement::MultiplesOf1,
        };
        ((text.len() - factor.len()) as i16, increment)
    }

    fn mode(&self) -> SignedRoundingMode {
        use SignedRoundingMode::{Ceil, Floor, HalfCeil, HalfFloor, Unsigned};
        match self.rounding_mode {
            Mode::Ceil => Ceil,
            Mode::Floor => Floor,
            Mode::HalfCeil => HalfCeil,
            Mode::HalfFloor => HalfFloor,
            Mode::Expand => Unsigned(UnsignedRoundingMode::Expand),
            Mode::Trunc => Unsigned(UnsignedRoundingMode::Trunc),
            Mode::HalfExpand => Unsigned(UnsignedRoundingMode::HalfExpand),
            Mode::HalfTrunc => Unsigned(UnsignedRoundingMode::HalfTrunc),
            Mode::HalfEven => Unsigned(UnsignedRoundingMode::HalfEven),
        }
    }
}

/// A finite number as JavaScript prints it.
pub(super) fn parse_decimal(text: &str) -> Result<Decimal, Thrown> {
    let (digits, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let parsed = || {
        let (mut number, exponent) =
            (digits.parse::<Decimal>().ok()?, exponent.parse::<i16>().ok()?);
        let range = number.magnitude_range();
        let fits =
            |magnitude: &i16| magnitude.saturating_add(exponent).unsigned_abs() < MAX_DIGITS as u16;
        (fits(range.start()) && fits(range.end())).then(|| {
            number.multiply_pow10(exponent);
            number
        })
    };
    parsed().ok_or_else(|| not_offered(format!("Formatting a number of over {MAX_DIGITS} digits")))
}
