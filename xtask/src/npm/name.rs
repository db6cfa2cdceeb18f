//! Package names, which become parts of addresses and paths.

use super::{Error, Result};

/// Accepts what npm accepts as an existing package's name, capitals and `~'!()*` included.
pub fn validate_name(name: &str) -> Result<()> {
    let is_valid = match name.strip_prefix('@') {
        Some(scoped) => {
            scoped.split_once('/').is_some_and(|(scope, rest)| is_part(scope) && is_part(rest))
        }
        None => is_part(name) && !name.starts_with('_') && name != "node_modules",
    };
    if is_valid && name.len() <= 214 { Ok(()) } else { Err(Error::InvalidName(name.to_owned())) }
}

fn is_part(part: &str) -> bool {
    !part.is_empty()
        && !part.starts_with('.')
        && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.~'!()*".contains(&byte))
}
