//! Times such as "in 3 days" and "yesterday".

use serde::Deserialize;

use super::number::{Formatter, NumberOptions};
use super::parts::{LITERAL, Parts};
use super::plural;
use crate::engine::Thrown;

#[derive(Deserialize)]
pub(crate) struct RelativeTime {
    options: NumberOptions,
    style: String,
    unit: String,
    past: bool,
    /// Without its sign.
    number: String,
    /// The signed amount, when a word may stand for it.
    offset: Option<i8>,
}

pub(crate) fn format(time: RelativeTime) -> Result<Parts, Thrown> {
    let formatter = Formatter::new(&time.options)?;
    let entry = |name| formatter.data.get(&format!("{name}/{}-{}", time.style, time.unit));
    let words = entry("relative")?;
    let mut parts = Parts::default();
    if let Some(word) = time.offset.and_then(|offset| words.labelled(&offset.to_string())) {
        parts.push(LITERAL, word);
        return Ok(parts);
    }
    let number = formatter.write(&time.number, false)?;
    let pattern =
        plural::form(entry(if time.past { "past" } else { "future" })?, formatter.plural(&number)?);
    Ok(number.joined().within(pattern, LITERAL))
}
