//! Where each package manager takes its routes and credentials from, and in which order.
//!
//! Each module puts one manager's settings under npm's keys. Below them all lie the `.npmrc` files
//! and npm's variables, which are this tool's own configuration under any manager.

mod bun;
mod npm;
mod pnpm;
mod yarn_berry;
mod yarn_classic;

use std::path::Path;

use super::app_install::{AppInstall, ManagerDialect};
use super::config_error::ConfigError;
use super::environment::Environment;
use super::npmrc::Npmrc;
use npm::NpmSources;

/// The settings for `app`, in a project whose `registry.toml` is in `project`.
pub(super) fn load(
    project: &Path,
    app: &AppInstall,
    environment: &Environment,
) -> Result<Npmrc, ConfigError> {
    let npm = NpmSources::read(project, app, environment)?;
    let own = match app.dialect {
        ManagerDialect::Npm => return Ok(npm.merged()),
        ManagerDialect::YarnBerry => return yarn_berry::read(app, npm.merged()),
        ManagerDialect::Pnpm { is_11_or_later } => pnpm::read(app, &npm, is_11_or_later)?,
        ManagerDialect::YarnClassic => yarn_classic::read(app, &npm)?,
        ManagerDialect::Bun => bun::read(app, &npm)?,
    };
    Ok(own.or(npm.merged()))
}
