//! `number.toString(radix)` and `parseInt` with V8's rounding, for a radix other than ten.

/// From here on, a number does not hold its last digit.
const INEXACT: f64 = (1u64 << 53) as f64;

/// Reads the digits that `text` starts with, after any sign. V8 rounds after each group of them.
pub(crate) fn magnitude(text: &[u8], radix: u32) -> f64 {
    let significant = text.iter().skip_while(|byte| matches!(byte, b'+' | b'-' | b'0'));
    let mut digits =
        significant.map_while(|&byte| char::from(byte).to_digit(radix)).fuse().peekable();
    let group_length = (u32::MAX / 36).ilog(radix) as usize;
    let mut number = 0.0;
    while digits.peek().is_some() {
        let group = digits.by_ref().take(group_length);
        let (value, scale) =
            group.fold((0, 1), |(value, scale), digit| (value * radix + digit, scale * radix));
        number = number * f64::from(scale) + f64::from(value);
    }
    number
}

/// `number` is finite.
pub(crate) fn text(number: f64, radix: u32) -> String {
    let (fraction, carries) = fraction_digits(number.abs(), radix);
    let whole = whole_digits(number.abs().floor() + f64::from(u8::from(carries)), radix);
    let spell = |digit| char::from_digit(digit, radix).expect("a digit is below its radix");
    let mut text = String::from(if number < 0.0 { "-" } else { "" });
    text.extend(whole.into_iter().rev().map(spell));
    text.extend((!fraction.is_empty()).then_some('.'));
    text.extend(fraction.into_iter().map(spell));
    text
}

/// The lowest comes first.
fn whole_digits(mut whole: f64, radix: u32) -> Vec<u32> {
    let radix = f64::from(radix);
    let mut digits = Vec::new();
    while whole > 0.0 || digits.is_empty() {
        let digit = if whole / radix >= INEXACT { 0.0 } else { whole % radix };
        digits.push(digit as u32);
        whole = (whole - digit) / radix;
    }
    digits
}

/// As many digits as tell the number from the next one, and whether rounding them overflowed.
fn fraction_digits(number: f64, radix: u32) -> (Vec<u32>, bool) {
    let mut rest = number.fract();
    let mut margin = ((number.next_up() - number) / 2.0).max(0f64.next_up());
    let mut digits = Vec::new();
    while rest >= margin {
        let scaled = rest * f64::from(radix);
        let digit = scaled as u32;
        (rest, margin) = (scaled.fract(), margin * f64::from(radix));
        digits.push(digit);
        if (rest > 0.5 || (rest == 0.5 && digit % 2 == 1)) && rest + margin > 1.0 {
            while digits.pop_if(|last| *last == radix - 1).is_some() {}
            let carries = digits.last_mut().map(|last| *last += 1).is_none();
            return (digits, carries);
        }
    }
    (digits, false)
}
