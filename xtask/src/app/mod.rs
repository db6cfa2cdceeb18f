//! The version of each package that the app resolves, read from its lockfile.
//!
//! The answer is what Node would resolve from the app's folder after an install, found without
//! `node_modules`. Where the files do not settle it, the answer is `Unresolved`, never a guess.
//!
//! `discover` picks the lockfile, `lockfile` reads it, `inputs` gathers what the
//! manifests and settings ask for, and `resolve` finds the version in all that. `patches` reads
//! what the install changes in those releases.

mod apps;
mod discover;
mod file;
mod inputs;
mod label;
mod loaded;
mod lockfile;
mod manager;
mod manifest;
mod overrides;
mod patches;
mod project;
mod resolve;
mod settings;
mod spec;
#[cfg(test)]
mod tests;
mod unresolved;
mod workspaces;

pub use apps::{AppVersion, Apps, ListedApp};
pub use label::AppLabel;
pub use loaded::{App, AppError};
pub use lockfile::Lockfile;
pub use manager::PackageManager;
pub use patches::Importer;
pub use unresolved::Unresolved;
