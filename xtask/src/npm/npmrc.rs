//! npm's settings: `npm_config_*` variables over project `.npmrc` files over the user's.
//!
//! `deno_npmrc` hides the keys for proxies, certificates and time-outs, and quotes lines (tokens
//! too) in its errors, so the lines are read here.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Environment;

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
        let in_home = || Some(npmrc.environment.home()?.join(".npmrc"));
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
            return Some(self.environment.home()?.join(in_home));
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
        for (key, value) in parse(&String::from_utf8_lossy(&bytes)) {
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

/// The keys before the first `[section]`. The last of a repeated key wins; `key[]` adds a line.
fn parse(text: &str) -> BTreeMap<String, String> {
    let mut entries = BTreeMap::<String, String>::new();
    let lines = text.trim_start_matches('\u{feff}').split(['\r', '\n']).map(str::trim);
    for line in lines.take_while(|line| !line.starts_with('[')) {
        let Some((key, value)) = line.split_once('=') else { continue };
        let (key, value) = (unquote(key), unquote(value));
        match key.strip_suffix("[]") {
            Some(list) => entries.entry(list.to_owned()).or_default().extend([&value, "\n"]),
            None => drop(entries.insert(key, value)),
        }
    }
    entries
}

/// Takes off quotes, or else a trailing comment.
fn unquote(text: &str) -> String {
    let text = text.trim();
    let mut bare = String::new();
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            ';' | '#' => break,
            '\\' => {
                bare.push(characters.next_if(|c| matches!(c, ';' | '#' | '\\')).unwrap_or('\\'))
            }
            _ => bare.push(character),
        }
    }
    let quoted = |text: &str| {
        let within = |quote| text.strip_prefix(quote)?.strip_suffix(quote).map(str::to_owned);
        serde_json::from_str(text).ok().or_else(|| within('"')).or_else(|| within('\''))
    };
    quoted(text).or_else(|| quoted(bare.trim())).unwrap_or_else(|| bare.trim().to_owned())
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

/// A fault in npm's configuration. Values are never quoted, since any may hold a secret.
#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    /// An `.npmrc`, or a file that it names, cannot be read.
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    /// A setting has a value of the wrong kind.
    #[error("`{}` in {place} is not {expected}", key.escape_debug())]
    Invalid { key: String, place: String, expected: &'static str, unset_variable: Option<String> },
}

impl ConfigError {
    pub(super) fn hint(&self) -> String {
        match self {
            Self::Unreadable { .. } => "make the file readable, or stop naming it".into(),
            Self::Invalid { unset_variable: Some(name), .. } => {
                super::credentials::unset_hint(name)
            }
            Self::Invalid { .. } => "correct the setting, or remove it".into(),
        }
    }
}
