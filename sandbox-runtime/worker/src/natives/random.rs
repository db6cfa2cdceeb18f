//! Randomness, straight from the system: a generator's state would repeat with a restored heap.

use super::generated::generated_buffer;
use crate::engine::Thrown;

pub(super) fn bytes(length: f64) -> Result<Vec<u8>, Thrown> {
    let mut bytes = generated_buffer(length)?;
    fill(&mut bytes)?;
    Ok(bytes)
}

pub(super) fn uuid((): ()) -> Result<String, Thrown> {
    let mut bytes = [0; 16];
    fill(&mut bytes)?;
    Ok(uuid::Builder::from_random_bytes(bytes).into_uuid().to_string())
}

fn fill(bytes: &mut [u8]) -> Result<(), Thrown> {
    getrandom::fill(bytes).map_err(|error| Thrown::new(format!("No randomness: {error}")))
}
