//! Why a folder could not be loaded as a plugin.

use std::path::PathBuf;

/// Why a folder could not be loaded as a plugin.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum PluginError {
    #[error("cannot read {}: {source}", path.display())]
    Read { path: PathBuf, source: std::io::Error },
    #[error("{} has no package.json; a plugin is a folder with one", folder.display())]
    NoManifest { folder: PathBuf },
    #[error("{} is not a valid package.json: {cause}", path.display())]
    Manifest { path: PathBuf, cause: String },
    #[error("the main file {main:?} is not in {}; set \"main\" in package.json to a file inside that folder", folder.display())]
    NoMain { folder: PathBuf, main: String },
    #[error("{} is past the limit of {limit} for a plugin; move what it does not need into a dot-folder", folder.display())]
    TooLarge { folder: PathBuf, limit: String },
}
