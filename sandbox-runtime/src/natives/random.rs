//! Randomness, straight from the system: a generator's state would repeat with a restored heap.

use super::generated_buffer;
use crate::datum::{Args, Datum, Thrown};

pub(super) fn bytes(args: Args) -> Result<Datum, Thrown> {
    let mut bytes = generated_buffer(args.number(0)?)?;
    fill(&mut bytes)?;
    Ok(Datum::Bytes(bytes))
}

/// A version 4 UUID, as RFC 9562 lays it out.
pub(super) fn uuid(_: Args) -> Result<Datum, Thrown> {
    let mut bytes = [0; 16];
    fill(&mut bytes)?;
    bytes[6] = bytes[6] & 0x0f | 0x40;
    bytes[8] = bytes[8] & 0x3f | 0x80;
    let mut text = format!("{:032x}", u128::from_be_bytes(bytes));
    for at in [20, 16, 12, 8] {
        text.insert(at, '-');
    }
    Ok(Datum::Text(text))
}

fn fill(bytes: &mut [u8]) -> Result<(), Thrown> {
    getrandom::fill(bytes).map_err(|error| Thrown::new(format!("No randomness: {error}")))
}
