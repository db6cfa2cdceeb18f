//! Reads the app's files, and says what can be wrong with one.

use std::path::Path;
use std::{fs, io};

use crate::model::syntax::SyntaxError;

/// The largest lockfile, manifest or settings file that is read.
pub const MAX_FILE_BYTES: u64 = 128 << 20;

/// The file's text, or `None` when there is no such file.
pub(super) fn read(path: &Path) -> Result<Option<String>, FileError> {
    let unreadable = |error: io::Error| FileError::Unreadable(error.to_string());
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(unreadable(error)),
        Ok(metadata) if !metadata.is_file() => Err(FileError::Unreadable("not a file".into())),
        Ok(metadata) if metadata.len() > MAX_FILE_BYTES => Err(FileError::TooLarge),
        Ok(_) => fs::read_to_string(path).map(Some).map_err(unreadable),
    }
}

/// What is wrong with one of the app's files. The text follows the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    /// The system refused it, or it is not UTF-8.
    #[error("cannot be read: {0}")]
    Unreadable(String),
    /// It is above [`MAX_FILE_BYTES`].
    #[error("is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    /// A merge left its markers behind.
    #[error("has a merge conflict at line {line}")]
    Conflict { line: usize },
    /// Its syntax or shape is wrong.
    #[error("is malformed: {0}")]
    Malformed(String),
    /// It is a lockfile of a version whose meaning is not known.
    #[error("has lockfile version {found:?}, and only {supported} can be read")]
    Unsupported { found: String, supported: &'static str },
    /// A setting has a value or a shape whose meaning is not known.
    #[error("sets `{}` in a way whose effect on the install is not known", .0.escape_debug())]
    UnknownSetting(String),
}

impl From<SyntaxError> for FileError {
    fn from(error: SyntaxError) -> Self {
        match error {
            SyntaxError::Conflict { line } => FileError::Conflict { line },
            SyntaxError::Malformed(message) => FileError::Malformed(message),
        }
    }
}

impl FileError {
    pub(super) fn hint(&self, file: &str) -> String {
        match self {
            FileError::Unreadable(_) => format!("make {file} a readable UTF-8 file"),
            FileError::TooLarge => format!("check that {file} is what the package manager wrote"),
            FileError::Conflict { .. } => format!("finish the merge of {file}"),
            FileError::Malformed(_) => format!("mend {file}, or restore it from version control"),
            FileError::UnknownSetting(_) => {
                format!("give that setting a plain value in {file}, or update cargo-vendored")
            }
            FileError::Unsupported { supported, .. } => {
                format!("write {file} with a package manager that uses version {supported}")
            }
        }
    }
}
