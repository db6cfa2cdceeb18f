//! The Rust functions that the C code calls. `c/splices.h` declares the same types.

use std::ffi::{CStr, c_char, c_void};
use std::slice;

use crate::settings::Settings;
use crate::{date_text, local_time, math, radix, sort};

type TextSink = unsafe extern "C" fn(target: *mut c_void, text: *const u8, length: usize);
type IsLess = unsafe extern "C" fn(state: *mut c_void, left: u32, right: u32) -> bool;

/// A JavaScript string: UTF-16 if it is wide, and otherwise Latin-1.
#[repr(C)]
struct Text {
    units: *const c_void,
    length: usize,
    is_wide: bool,
}

#[repr(C)]
struct MathFunction {
    name: *const c_char,
    compute: extern "C" fn(f64) -> f64,
}

#[repr(C)]
pub(crate) struct Hooks {
    offset_at_instant: extern "C" fn(&Settings, f64) -> i32,
    offset_at_local_time: extern "C" fn(&Settings, f64) -> i32,
    zone_name: unsafe extern "C" fn(&Settings, f64, TextSink, *mut c_void),
    parse_date: unsafe extern "C" fn(Text, *mut [f64; 7], *mut f64) -> bool,
    radix_text: unsafe extern "C" fn(f64, u32, TextSink, *mut c_void),
    parse_digits: unsafe extern "C" fn(*const c_char, u32) -> f64,
    hypot: unsafe extern "C" fn(*const f64, usize) -> f64,
    atan2: extern "C" fn(f64, f64) -> f64,
    math_functions: *const MathFunction,
    math_function_count: usize,
    sort: unsafe extern "C" fn(*mut u32, *mut u32, usize, IsLess, *mut c_void),
}

pub(crate) const HOOKS: &Hooks = &Hooks {
    offset_at_instant,
    offset_at_local_time,
    zone_name,
    parse_date,
    radix_text,
    parse_digits,
    hypot,
    atan2,
    math_functions: MATH_FUNCTIONS.as_ptr(),
    math_function_count: MATH_FUNCTIONS.len(),
    sort,
};

macro_rules! math_functions {
    ($($name:ident),*) => {
        &[$({
            extern "C" fn compute(number: f64) -> f64 {
                math::$name(number)
            }
            MathFunction { name: concat!(stringify!($name), "\0").as_ptr().cast(), compute }
        }),*]
    };
}

const MATH_FUNCTIONS: &[MathFunction] = math_functions![
    acos, acosh, asin, asinh, atan, atanh, cos, exp, expm1, log, log2, sin, sinh, tan
];

extern "C" fn atan2(y: f64, x: f64) -> f64 {
    math::atan2(y, x)
}

extern "C" fn offset_at_instant(settings: &Settings, time: f64) -> i32 {
    local_time::offset_at_instant(&settings.time_zone, time).seconds() * 1000
}

extern "C" fn offset_at_local_time(settings: &Settings, time: f64) -> i32 {
    local_time::offset_at_local_time(&settings.time_zone, time).seconds() * 1000
}

unsafe extern "C" fn zone_name(settings: &Settings, time: f64, sink: TextSink, to: *mut c_void) {
    let name = (settings.zone_name)(&settings.time_zone, local_time::instant_for_name(time));
    // SAFETY: C passes a sink with its own target, and the sink copies the text.
    unsafe { sink(to, name.as_ptr(), name.len()) }
}

/// The offset is NaN for a local time.
unsafe extern "C" fn parse_date(text: Text, fields: *mut [f64; 7], offset: *mut f64) -> bool {
    // SAFETY: C lends a string of that length and width, and two places to write to.
    unsafe {
        let date = match text.is_wide {
            true => date_text::parse(slice::from_raw_parts(text.units.cast::<u16>(), text.length)),
            false => date_text::parse(slice::from_raw_parts(text.units.cast::<u8>(), text.length)),
        };
        let Some(date) = date else { return false };
        fields.write(date.fields.map(f64::from));
        offset.write(date.offset_seconds.map_or(f64::NAN, |seconds| f64::from(seconds) * 1000.0));
    }
    true
}

unsafe extern "C" fn radix_text(number: f64, radix: u32, sink: TextSink, to: *mut c_void) {
    let text = radix::text(number, radix);
    // SAFETY: C passes a sink with its own target, and the sink copies the text.
    unsafe { sink(to, text.as_ptr(), text.len()) }
}

unsafe extern "C" fn parse_digits(text: *const c_char, radix: u32) -> f64 {
    // SAFETY: C lends a string that ends in NUL.
    radix::magnitude(unsafe { CStr::from_ptr(text) }.to_bytes(), radix)
}

unsafe extern "C" fn hypot(numbers: *const f64, count: usize) -> f64 {
    // SAFETY: C lends that many numbers.
    math::hypot(unsafe { slice::from_raw_parts(numbers, count) })
}

/// Fills `order` with the indices below `count`, sorted.
unsafe extern "C" fn sort(
    order: *mut u32,
    scratch: *mut u32,
    count: usize,
    is_less: IsLess,
    state: *mut c_void,
) {
    // SAFETY: C lends two separate, zeroed arrays of that length, which `is_less` does not touch.
    let [order, scratch] =
        [order, scratch].map(|at| unsafe { slice::from_raw_parts_mut(at, count) });
    order.iter_mut().zip(0..).for_each(|(place, index)| *place = index);
    // SAFETY: C passes a function with its own state, which takes indices below `count`.
    sort::sort(order, scratch, |left, right| unsafe { is_less(state, left, right) });
}
