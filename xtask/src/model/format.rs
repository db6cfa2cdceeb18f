//! The `format` key of `registry.toml` and the lock.

use serde::Deserialize;

use super::code::ProblemCode;
use super::problem::Problem;

/// The newest `format` that this release reads.
pub const FORMAT: u32 = 1;

/// Fails if `text` declares a `format` that this release does not read.
pub fn check_format(file: &str, text: &str) -> Result<(), Problem> {
    #[derive(Deserialize)]
    struct Declared {
        format: u32,
    }
    let Ok(Declared { format }) = toml::from_str(text) else { return Ok(()) };
    let hint = match format.cmp(&FORMAT) {
        std::cmp::Ordering::Equal => return Ok(()),
        std::cmp::Ordering::Less => format!("write `format = {FORMAT}`"),
        std::cmp::Ordering::Greater => "update the tool: `cargo install cargo-vendored`".into(),
    };
    let message = format!("{file} has format {format}, and this cargo-vendored reads {FORMAT}");
    Err(Problem::unable(ProblemCode::Format, message).hint(hint))
}
