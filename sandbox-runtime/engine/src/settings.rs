//! What the worker tells the corrections.

use std::ffi::CStr;

use jiff::Timestamp;
use jiff::tz::TimeZone;

/// What the corrections need to know. An image of the heap does not hold it, so it never changes.
pub struct Settings {
    /// The zone of local time.
    pub time_zone: TimeZone,
    /// Gives the words in brackets at the end of a date's `toString`.
    pub zone_name: fn(&TimeZone, Timestamp) -> String,
    /// The start of the file names of scripts that stand in for native code. Their regular
    /// expressions leave `RegExp.$1` alone.
    pub own_files: &'static CStr,
}
