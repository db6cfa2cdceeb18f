//! Settings under npm's keys, whichever manager's file or variable they came from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::config_error::ConfigError;
use super::environment::Environment;
use super::{ini, settings_file, variables};

/// The settings of one source, or of several merged. They have no `Debug`, because tokens live here.
#[derive(Clone)]
pub(super) struct Npmrc {
    settings: BTreeMap<String, Setting>,
    pub(super) environment: Environment,
}

#[derive(Clone)]
pub(super) struct Setting {
    /// As its source spells it.
    key: String,
    pub(super) value: String,
    /// A `${VARIABLE}` in the value that the environment lacks.
    pub(super) unset_variable: Option<String>,
    /// Whether it was written with a variable.
    pub(super) uses_variable: bool,
    /// `None` for a setting from the environment.
    pub(super) file: Option<PathBuf>,
}

impl Npmrc {
    pub(super) fn empty(environment: &Environment) -> Self {
        Self { settings: BTreeMap::new(), environment: environment.clone() }
    }

    /// A file in the syntax of `.npmrc`.
    pub(super) fn read(file: &Path, environment: &Environment) -> Result<Self, ConfigError> {
        let mut npmrc = Self::empty(environment);
        for (key, value) in ini::parse(&settings_file::text(file)?) {
            npmrc.set_text(&key, &value, file);
        }
        Ok(npmrc)
    }

    /// The variables that start with `prefix`, in either case.
    pub(super) fn of_variables(prefix: &str, environment: &Environment) -> Self {
        let settings = environment.texts().filter_map(|(name, value)| {
            let (start, key) = name.split_at_checked(prefix.len())?;
            let key = match key.starts_with("//") {
                true => key.to_owned(),
                false => key.replace('_', "-").to_ascii_lowercase(),
            };
            start.eq_ignore_ascii_case(prefix).then(|| (key, Setting::from_variable(name, value)))
        });
        Self { settings: settings.collect(), environment: environment.clone() }
    }

    /// These settings, and those of `weaker` that they leave unset.
    pub(super) fn or(mut self, mut weaker: Self) -> Self {
        weaker.settings.append(&mut self.settings);
        Self { settings: weaker.settings, ..self }
    }

    pub(super) fn set(&mut self, key: impl Into<String>, setting: Setting) {
        self.settings.insert(key.into(), setting);
    }

    /// Sets `key` to what `file` says, with the variables in both replaced.
    pub(super) fn set_text(&mut self, key: &str, text: &str, file: &Path) {
        let (expanded, _) = variables::expand(key, &self.environment);
        let mut setting = Setting::in_file(&expanded, text, file, &self.environment);
        setting.uses_variable |= expanded != key;
        self.set(expanded, setting);
    }

    /// These settings without those that fail `keep`, which is given each key.
    pub(super) fn only(mut self, keep: impl Fn(&str, &Setting) -> bool) -> Self {
        self.settings.retain(|key, setting| keep(key, setting));
        self
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &str> {
        self.settings.keys().map(String::as_str)
    }

    /// A setting, unless it is blank or `null`.
    pub(super) fn get(&self, key: &str) -> Option<&Setting> {
        self.settings.get(key).filter(|setting| !matches!(&*setting.value, "" | "null"))
    }

    /// A scope's route. One that a variable leaves blank still says that the scope is routed.
    pub(super) fn route(&self, key: &str) -> Option<&Setting> {
        self.get(key).or(self.settings.get(key).filter(|setting| setting.uses_variable))
    }

    pub(super) fn number(&self, key: &str, default: u32) -> Result<u32, ConfigError> {
        let Some(setting) = self.get(key) else { return Ok(default) };
        setting.value.parse().map_err(|_| setting.invalid("a whole number"))
    }

    /// A path. A relative one starts at the file that gives it, so it holds in any working folder.
    pub(super) fn path(&self, key: &str) -> Option<PathBuf> {
        let setting = self.get(key)?;
        if let Some(in_home) = setting.value.strip_prefix("~/") {
            return self.environment.in_home(in_home);
        }
        let folder = setting.file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        Some(folder.join(&setting.value))
    }
}

impl Setting {
    pub(super) fn from_variable(name: &str, value: &str) -> Self {
        let (key, value) = (name.to_owned(), value.to_owned());
        Self { key, value, unset_variable: None, uses_variable: false, file: None }
    }

    /// What `file` says, with its variables replaced.
    pub(super) fn in_file(key: &str, text: &str, file: &Path, environment: &Environment) -> Self {
        let (value, unset_variable) = variables::expand(text, environment);
        let uses_variable = text.contains("${");
        Self { key: key.to_owned(), value, unset_variable, uses_variable, file: Some(file.into()) }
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
