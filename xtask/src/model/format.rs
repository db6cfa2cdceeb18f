//! The `format` key of `registry.toml` and the lock.

use serde::Deserialize;

use super::code::ProblemCode;
use super::problem::Problem;

/// The newest `format` of `registry.toml`.
pub const MANIFEST_FORMAT: u32 = 1;
/// The `format` in which the lock is written. Format 1 lacks `bundle-for`.
pub const LOCK_FORMAT: u32 = 2;

/// Fails if `text` declares a `format` outside 1 to `newest`.
pub fn check_format(file: &str, text: &str, newest: u32) -> Result<(), Problem> {
    #[derive(Deserialize)]
    struct Declared {
        format: u32,
    }
    let Ok(Declared { format }) = toml::from_str(text) else { return Ok(()) };
    let hint = match format {
        0 => format!("write `format = {newest}`"),
        _ if format <= newest => return Ok(()),
        _ => "update the tool, from the git repository that you installed it from".into(),
    };
    let message = format!("{file} has format {format}, and this cargo-vendored reads {newest}");
    Err(Problem::unable(ProblemCode::Format, message).hint(hint))
}
