//! Yarn 1's routes and credentials: every `.npmrc` goes before any `.yarnrc`.

use std::path::Path;

use super::npm::{NpmSources, merge};
use crate::npm::app_install::AppInstall;
use crate::npm::config_error::ConfigError;
use crate::npm::credentials::bind_bare_credentials;
use crate::npm::environment::Environment;
use crate::npm::npmrc::Npmrc;
use crate::npm::{ini, settings_file};

pub fn read(app: &AppInstall, npm: &NpmSources) -> Result<Npmrc, ConfigError> {
    let environment = &npm.variables.environment;
    let variables = Npmrc::of_variables("yarn_", environment);
    let files = [&npm.project, &npm.member, &npm.root, &npm.global, &npm.user];
    let mut merged = merge(&npm.variables.clone().or(variables), files);
    for folder in app.folder.ancestors() {
        merged =
            merged.or(bind_bare_credentials(Npmrc::read(&folder.join(".npmrc"), environment)?));
    }
    let nearest = [&*app.folder, &app.root].into_iter().chain(environment.home.as_deref());
    for folder in nearest.chain(app.folder.ancestors()) {
        merged = merged.or(yarnrc(&folder.join(".yarnrc"), environment)?);
    }
    Ok(merged)
}

/// Lines of `key value` or `key: value`, each of which may be in quotes.
fn yarnrc(file: &Path, environment: &Environment) -> Result<Npmrc, ConfigError> {
    let mut npmrc = Npmrc::empty(environment);
    let text = settings_file::text(file)?;
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    for (key, value) in lines.filter_map(|line| line.split_once([' ', '\t'])) {
        npmrc.set_text(&ini::unquote(key.trim_end_matches(':')), &ini::unquote(value), file);
    }
    Ok(npmrc)
}
