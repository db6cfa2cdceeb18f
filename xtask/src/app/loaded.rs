//! One app, and what can be asked of it.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use nodejs_semver::Version;

use super::file::FileError;
use super::manifest::AppManifest;
use super::patches::AppPatches;
use super::project::LockedProject;
use super::unresolved::Unresolved;
use crate::model::app_release::AppRelease;
use crate::model::code::ProblemCode;
use crate::model::problem::Problem;
use crate::npm::AppInstall;

/// An app's package folder, with the lockfile that governs it.
#[derive(Debug)]
pub struct App(Arc<LockedProject>);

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
        Ok(App(Arc::new(LockedProject::load(folder, manifest))))
    }

    /// The registry release that `require(name)` gives in the app's folder.
    pub fn resolve(&self, name: &str) -> Result<Version, Unresolved> {
        self.0.resolve(name).map_err(|reason| Unresolved::new(name, reason))
    }

    /// Every registry release of the package `name` in the lockfile, lowest first, under whatever
    /// alias and at whatever depth it is installed.
    pub fn locked(&self, name: &str) -> &[AppRelease] {
        self.0.locked(name)
    }

    /// What the lockfile says of one release.
    pub fn release(&self, name: &str, version: &Version) -> Option<&AppRelease> {
        self.0.release(name, version)
    }

    /// The patches of the install that supplies the package `name`.
    pub fn patches(&self, name: &str) -> &AppPatches {
        self.0.supplier(name).patches()
    }

    /// Files named for patch-package that no script applies, each after its package's name.
    pub fn idle_patches(&self) -> &[(String, String)] {
        &self.0.patches().idle
    }

    /// Whether the lockfile and the settings could be read. If not, nothing is known to be locked.
    pub fn is_readable(&self) -> bool {
        self.0.is_readable()
    }

    /// The lockfile that governs the app, when there is exactly one.
    pub fn lockfile(&self) -> Option<PathBuf> {
        self.0.found.as_ref().map(|found| found.path())
    }

    /// What a registry client must know to get packages from where the app does.
    pub fn install(&self) -> AppInstall {
        let (project, same, folder) = (self.0.clone(), self.0.clone(), self.0.folder.clone());
        AppInstall {
            dialect: self.0.dialect(),
            root: self.0.found.as_ref().map_or(&folder, |found| &found.root).clone(),
            folder,
            releases: Box::new(move |name| project.releases_to_follow(name)),
            private_servers: Box::new(move |name| same.private_servers(name)),
        }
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
                "set `path` under `[app]` in registry.toml to the folder of the app's package.json, \
                 or list each app's folder in `paths`, with no wildcard"
                    .into()
            }
            AppError::Manifest { source, .. } => source.hint("package.json"),
        };
        Self::unable(ProblemCode::App, error).hint(hint)
    }
}
