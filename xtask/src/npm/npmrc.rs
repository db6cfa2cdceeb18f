//! npm's settings: `npm_config_*` variables over project `.npmrc` files over the user's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::config_error::ConfigError;
use super::environment::Environment;
use super::ini;

/// The merged settings. They have no `Debug`, because tokens live here.
pub(super) struct Npmrc {
    settings: BTreeMap<String, Setting>,
    pub(super) environment: Environment,
}

pub(super) struct Setting {
    key: String,
    pub(super) value: String,
    /// A `${VARIABLE}` in the value that the environment lacks.
    pub(super) unset_variable: Option<String>,
    /// `None` for a setting from the environment.
    file: Option<PathBuf>,
}

impl Npmrc {
    /// Reads the `.npmrc` of each folder, the first taking precedence, and then the user's.
    pub(super) fn load(folders: &[PathBuf], environment: Environment) -> Result<Self, ConfigError> {
        let mut npmrc = Self { settings: environment_settings(&environment), environment };
        for folder in folders {
            npmrc.add_file(&folder.join(".npmrc"))?;
        }
        let in_home = || Some(npmrc.environment.home.as_ref()?.join(".npmrc"));
        if let Some(file) = npmrc.path("userconfig").or_else(in_home) {
            npmrc.add_file(&file)?;
        }
        if let Some(file) = npmrc.path("globalconfig") {
            npmrc.add_file(&file)?;
        }
        Ok(npmrc)
    }

    /// A setting, unless it is blank or `null`.
    pub(super) fn get(&self, key: &str) -> Option<&Setting> {
        self.settings.get(key).filter(|setting| !matches!(&*setting.value, "" | "null"))
    }

    pub(super) fn number(&self, key: &str, default: u32) -> Result<u32, ConfigError> {
        let Some(setting) = self.get(key) else { return Ok(default) };
        setting.value.parse().map_err(|_| setting.invalid("a whole number"))
    }

    /// A path. A relative one starts at the file that gives it, so it holds in any working folder.
    pub(super) fn path(&self, key: &str) -> Option<PathBuf> {
        let setting = self.get(key)?;
        if let Some(in_home) = setting.value.strip_prefix("~/") {
            return Some(self.environment.home.as_ref()?.join(in_home));
        }
        let folder = setting.file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        Some(folder.join(&setting.value))
    }

    /// Adds the keys that no earlier source has set.
    fn add_file(&mut self, file: &Path) -> Result<(), ConfigError> {
        let bytes = match fs::read(file) {
            Ok(bytes) => bytes,
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(()),
            Err(cause) => return Err(ConfigError::Unreadable { path: file.to_owned(), cause }),
        };
        for (key, value) in ini::parse(&String::from_utf8_lossy(&bytes)) {
            let (key, _) = expand(&key, &self.environment);
            let (value, unset_variable) = expand(&value, &self.environment);
            let setting = Setting { key, value, unset_variable, file: Some(file.to_owned()) };
            self.settings.entry(setting.key.clone()).or_insert(setting);
        }
        Ok(())
    }
}

impl Setting {
    pub(super) fn from_variable(name: &str, value: &str) -> Self {
        Self { key: name.to_owned(), value: value.to_owned(), unset_variable: None, file: None }
    }

    /// Says that the value is not `expected`, without quoting it.
    pub(super) fn invalid(&self, expected: &'static str) -> ConfigError {
        ConfigError::Invalid {
            key: self.key.clone(),
            place: self.file.as_ref().map_or("the environment".into(), |f| f.display().to_string()),
            expected,
            unset_variable: self.unset_variable.clone(),
        }
    }
}

fn environment_settings(environment: &Environment) -> BTreeMap<String, Setting> {
    let settings = environment.texts().filter_map(|(name, value)| {
        let (prefix, key) = name.split_at_checked("npm_config_".len())?;
        let key = if key.starts_with("//") {
            key.to_owned()
        } else {
            key.replace('_', "-").to_ascii_lowercase()
        };
        let is_setting = prefix.eq_ignore_ascii_case("npm_config_");
        is_setting.then(|| (key, Setting::from_variable(name, value)))
    });
    settings.collect()
}

/// Replaces `${NAME}` and `${NAME?}`, and names the first required variable that is unset.
fn expand(text: &str, environment: &Environment) -> (String, Option<String>) {
    let (mut expanded, mut unset, mut rest) = (String::new(), None, text);
    while let Some((before, after)) = rest.split_once("${")
        && let Some((name, after)) = after.split_once('}')
    {
        expanded += before.strip_suffix('\\').unwrap_or(before);
        let value = environment.text(name.trim_end_matches('?'));
        if before.ends_with('\\') {
            expanded.extend(["${", name, "}"]);
        } else if value.is_some() || name.ends_with('?') {
            expanded.extend(value);
        } else {
            expanded.extend(["${", name, "}"]);
            unset.get_or_insert_with(|| name.to_owned());
        }
        rest = after;
    }
    (expanded + rest, unset)
}
