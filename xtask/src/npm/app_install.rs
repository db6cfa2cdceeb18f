//! What the client must know of the app, to get packages from where the app does.

use std::path::PathBuf;

use crate::model::app_release::AppRelease;

/// How the app is installed.
pub struct AppInstall {
    pub dialect: ManagerDialect,
    /// The folder of the app's `package.json`.
    pub folder: PathBuf,
    /// The folder of its lockfile.
    pub root: PathBuf,
    /// The releases of a package in the app's lockfile, lowest first.
    pub releases: Box<ByName<AppRelease>>,
    /// The servers to which the lockfile shows that a package's scope was routed.
    pub private_servers: Box<ByName<String>>,
}

type ByName<T> = dyn Fn(&str) -> Vec<T> + Send + Sync;

/// A package manager, as far as they differ in where they read their settings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ManagerDialect {
    Npm,
    /// A project need not say which version it uses.
    Pnpm {
        is_11_or_later: Option<bool>,
    },
    YarnClassic,
    YarnBerry,
    Bun,
}
