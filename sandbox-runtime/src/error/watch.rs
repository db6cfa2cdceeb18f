//! A folder could not be watched.

use std::path::{Path, PathBuf};

/// A folder could not be watched.
#[derive(Debug, thiserror::Error)]
#[error("cannot watch {}: {cause}", folder.display())]
pub struct WatchError {
    folder: PathBuf,
    cause: String,
}

impl WatchError {
    pub(crate) fn new(folder: &Path, cause: impl ToString) -> Self {
        Self { folder: folder.into(), cause: cause.to_string() }
    }
}
