//! Faults in the package manager's configuration.

use std::io;
use std::path::{Path, PathBuf};

/// A fault in the configuration. Values are never quoted, since any may hold a secret.
#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    /// An `.npmrc`, or a file that it names, cannot be read.
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    /// A file of settings is not in its syntax.
    #[error("{} is malformed", path.display())]
    Malformed { path: PathBuf },
    /// The app's lockfile names a registry by a prefix that no setting explains.
    #[error("the app gets `{name}` from the registry named {prefix:?}, which has no address")]
    UnknownRegistry { name: String, prefix: String },
    /// A setting has a value of the wrong kind.
    #[error("`{}` in {place} is not {expected}", key.escape_debug())]
    Invalid { key: String, place: String, expected: &'static str, unset_variable: Option<String> },
}

impl ConfigError {
    pub(super) fn invalid(key: &str, file: &Path, expected: &'static str) -> Self {
        let (key, place) = (key.to_owned(), file.display().to_string());
        Self::Invalid { key, place, expected, unset_variable: None }
    }

    pub(super) fn hint(&self) -> String {
        match self {
            Self::Malformed { .. } => "mend it; your package manager's error shows where".into(),
            Self::UnknownRegistry { .. } => {
                "give a registry that `prefix` under `registries` in pnpm-workspace.yaml".into()
            }
            Self::Unreadable { .. } => "make the file readable, or stop naming it".into(),
            Self::Invalid { unset_variable: Some(name), .. } => unset_hint(name),
            Self::Invalid { .. } => "correct the setting, or remove it".into(),
        }
    }
}

pub(super) fn unset_hint(variable: &str) -> String {
    format!(
        "a setting uses ${{{}}}, which is not set in the environment; set it, and run the command again",
        variable.escape_debug()
    )
}
