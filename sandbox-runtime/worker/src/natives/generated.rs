//! The bound on output whose length the caller names.

use crate::engine::{ErrorClass, Thrown};

const MAX_GENERATED_BYTES: usize = 64 * 1024;

/// A buffer of the length that JavaScript asked for.
pub(super) fn generated_buffer(length: f64) -> Result<Vec<u8>, Thrown> {
    if !(0.0..=MAX_GENERATED_BYTES as f64).contains(&length) {
        let message = format!("The sandbox generates at most {MAX_GENERATED_BYTES} bytes at once");
        return Err(Thrown::new(message).code("ERR_OUT_OF_RANGE").class(ErrorClass::Range));
    }
    Ok(vec![0; length as usize])
}
