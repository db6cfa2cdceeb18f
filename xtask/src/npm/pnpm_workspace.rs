//! `pnpm-workspace.yaml`, with the files that it includes.

use std::path::{Path, PathBuf};

use super::config_error::ConfigError;
use super::settings_file;
use crate::model::syntax::{Syntax, SyntaxNode};

pub const PNPM_WORKSPACE: &str = "pnpm-workspace.yaml";

/// The settings that a pnpm project shares with its workspace.
pub struct PnpmWorkspace {
    pub folder: PathBuf,
    pub settings: SyntaxNode,
    /// The settings, or `*`, that `include` leaves to a config dependency.
    in_packages: Vec<String>,
}

impl PnpmWorkspace {
    /// The nearest at or above `project`, or else an empty one there.
    pub fn find(project: &Path) -> Result<Self, ConfigError> {
        let folder = project.ancestors().find(|above| above.join(PNPM_WORKSPACE).exists());
        let folder = folder.unwrap_or(project).to_owned();
        let file = folder.join(PNPM_WORKSPACE);
        let mut settings = settings_file::tree(&file, Syntax::Yaml)?;
        let mut in_packages = Vec::new();
        for (source, delegated) in settings_file::entries(&settings, "include", &file)?.to_vec() {
            if !source.starts_with('.') {
                in_packages.extend(delegated.texts().map(str::to_owned));
                continue;
            }
            let path = folder.join(source);
            if let Err(cause) = path.metadata() {
                return Err(ConfigError::Unreadable { path, cause });
            }
            settings.fill_from(settings_file::tree(&path, Syntax::Yaml)?);
        }
        Ok(Self { folder, settings, in_packages })
    }

    /// Whether a package may supply the setting `key`, so that only an install shows its value.
    pub fn is_in_a_package(&self, key: &str) -> bool {
        let covers = |delegated: &str| delegated == "*" || delegated.split('.').next() == Some(key);
        self.settings.get(key).is_null() && self.in_packages.iter().any(|it| covers(it))
    }
}
