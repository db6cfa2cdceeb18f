//! The version of each package that the app resolves, read from its lockfile.
//!
//! The answer is what Node would resolve from the app's folder after an install, found without
//! `node_modules`. Where the files do not settle it, the answer is `Unresolved`, never a guess.
//!
//! `discover` picks the lockfile, `syntax` and `lockfile` read it, `inputs` gathers what the
//! manifests and settings ask for, and `resolve` finds the version in all that.

mod discover;
mod file;
mod inputs;
mod lockfile;
mod manager;
mod manifest;
mod overrides;
mod resolve;
mod settings;
mod spec;
mod syntax;
#[cfg(test)]
mod tests;
mod unresolved;
mod workspaces;

use std::io;
use std::path::{Path, PathBuf};

use nodejs_semver::Version;

pub use lockfile::Lockfile;
pub use manager::PackageManager;
pub use unresolved::Unresolved;

use crate::model::code::ProblemCode;
use crate::model::problem::Problem;
use file::FileError;
use inputs::InstallInputs;
use lockfile::AppRelease;
use manifest::AppManifest;
use unresolved::UnresolvedReason;

/// An app's package folder, with the lockfile that governs it.
#[derive(Debug)]
pub struct App {
    lockfile: Option<PathBuf>,
    inputs: Result<InstallInputs, UnresolvedReason>,
}

impl App {
    /// Reads the app in `app_dir`.
    ///
    /// A missing, conflicted or ambiguous lockfile is no error here: it leaves every name
    /// `Unresolved`, so that a report can still list each library.
    pub fn load(app_dir: impl AsRef<Path>) -> Result<App, AppError> {
        let app_dir = app_dir.as_ref();
        // Node resolves from the real path, so the folders above a symlink do not count.
        let folder = app_dir
            .canonicalize()
            .map_err(|source| AppError::Folder { path: app_dir.into(), source })?;
        let manifest = AppManifest::read(&folder)
            .map_err(|source| AppError::Manifest { path: app_dir.into(), source })?
            .ok_or_else(|| AppError::NoManifest { path: app_dir.into() })?;
        Ok(match discover::governing_lockfile(&folder) {
            Ok(found) => App {
                inputs: InstallInputs::load(&folder, manifest, &found),
                lockfile: Some(found.path()),
            },
            Err(reason) => App { lockfile: None, inputs: Err(reason) },
        })
    }

    /// The registry release that `require(name)` gives in the app's folder.
    pub fn resolve(&self, name: &str) -> Result<Version, Unresolved> {
        match &self.inputs {
            Ok(inputs) => resolve::version(inputs, name),
            Err(reason) => Err(reason.clone()),
        }
        .map_err(|reason| Unresolved::new(name, reason))
    }

    /// Every registry release of the package `name` in the lockfile, lowest first, under whatever
    /// alias and at whatever depth it is installed.
    pub fn locked(&self, name: &str) -> &[AppRelease] {
        self.inputs.as_ref().map_or(&[], |inputs| inputs.lockfile.locked(name))
    }

    /// The lockfile that governs the app, when there is exactly one.
    pub fn lockfile(&self) -> Option<&Path> {
        self.lockfile.as_deref()
    }
}

/// The folder holds no app that can be read.
#[derive(Debug, thiserror::Error)]
pub enum AppError {
    /// The folder is missing or cannot be entered.
    #[error("cannot open the app's folder {}: {source}", path.display())]
    Folder { path: PathBuf, source: io::Error },
    /// The folder has no `package.json`.
    #[error("the app's folder {} has no package.json", path.display())]
    NoManifest { path: PathBuf },
    /// The folder's `package.json` is broken.
    #[error("the package.json in {} {source}", path.display())]
    Manifest { path: PathBuf, source: FileError },
}

impl From<AppError> for Problem {
    fn from(error: AppError) -> Self {
        let hint = match &error {
            AppError::Folder { .. } | AppError::NoManifest { .. } => {
                "set `path` under `[app]` in registry.toml to the folder of the app's package.json"
                    .into()
            }
            AppError::Manifest { source, .. } => source.hint("package.json"),
        };
        Self::unable(ProblemCode::App, error).hint(hint)
    }
}
