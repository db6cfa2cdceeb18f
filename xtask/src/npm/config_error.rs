//! Faults in npm's configuration.

use std::io;
use std::path::PathBuf;

/// A fault in npm's configuration. Values are never quoted, since any may hold a secret.
#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    /// An `.npmrc`, or a file that it names, cannot be read.
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    /// A setting has a value of the wrong kind.
    #[error("`{}` in {place} is not {expected}", key.escape_debug())]
    Invalid { key: String, place: String, expected: &'static str, unset_variable: Option<String> },
}

impl ConfigError {
    pub(super) fn hint(&self) -> String {
        match self {
            Self::Unreadable { .. } => "make the file readable, or stop naming it".into(),
            Self::Invalid { unset_variable: Some(name), .. } => unset_hint(name),
            Self::Invalid { .. } => "correct the setting, or remove it".into(),
        }
    }
}

pub(super) fn unset_hint(variable: &str) -> String {
    format!(".npmrc uses ${{{}}}, which is not set in the environment", variable.escape_debug())
}
