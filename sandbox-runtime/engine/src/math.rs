//! Functions of `Math` whose last bit the standard leaves to the engine.
//!
//! V8's descend from fdlibm, as those of the `libm` crate do and those of today's C libraries do not.

pub(crate) use libm::{
    acos, acosh, asin, asinh, atan, atan2, atanh, cos, expm1, log, log2, sin, sinh, tan,
};

/// fdlibm misses `Math.E` by one bit.
pub(crate) fn exp(number: f64) -> f64 {
    if number == 1.0 { std::f64::consts::E } else { libm::exp(number) }
}

/// Scales by the largest number, and adds the squares by Kahan's method, as V8 does.
pub(crate) fn hypot(numbers: &[f64]) -> f64 {
    let largest = numbers.iter().fold(0.0, |largest, number| number.abs().max(largest));
    if largest.is_infinite() || (largest == 0.0 && !numbers.iter().any(|number| number.is_nan())) {
        return largest;
    }
    let (sum, _) = numbers.iter().fold((0.0, 0.0), |(sum, excess), number| {
        let scaled = number / largest;
        let term = scaled * scaled - excess;
        (sum + term, (sum + term) - sum - term)
    });
    sum.sqrt() * largest
}
