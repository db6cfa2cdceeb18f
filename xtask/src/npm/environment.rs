//! The environment variables and the user's folders that the client reads, as a value.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use etcetera::BaseStrategy;
use etcetera::base_strategy::choose_native_strategy;

use super::ini;

/// It has no `Debug`, because tokens live here.
#[derive(Clone)]
pub struct Environment {
    pub(super) variables: BTreeMap<OsString, OsString>,
    pub(super) home: Option<PathBuf>,
    /// Where this system keeps the user's caches.
    pub(super) caches: Option<PathBuf>,
}

impl Environment {
    /// That of this process.
    pub fn current() -> Self {
        let folders = choose_native_strategy().ok();
        Self {
            variables: std::env::vars_os().collect(),
            home: folders.as_ref().map(|folders| folders.home_dir().to_owned()),
            caches: folders.map(|folders| folders.cache_dir()),
        }
    }

    /// A variable's text. An empty one counts as unset, which is how CI passes a missing secret.
    pub(super) fn text(&self, name: &str) -> Option<&str> {
        self.value(name)?.to_str()
    }

    /// Whether a variable is set, to nothing.
    pub(super) fn is_empty(&self, name: &str) -> bool {
        self.variables.get(&OsString::from(name)).is_some_and(|value| value.is_empty())
    }

    /// This with the `NAME=value` lines of a `.env` file, where it has no such variable itself.
    pub(super) fn with_defaults(mut self, dotenv: &str) -> Self {
        for (name, value) in ini::parse(dotenv) {
            let name = name.trim_start_matches("export ").trim();
            self.variables.entry(name.into()).or_insert(value.into());
        }
        self
    }

    /// A file in the user's home.
    pub(super) fn in_home(&self, path: &str) -> Option<PathBuf> {
        Some(self.home.as_ref()?.join(path))
    }

    /// The real path of a program on the `PATH`.
    pub(super) fn program(&self, name: &str) -> Option<PathBuf> {
        let mut folders = std::env::split_paths(self.value("PATH")?);
        folders.find_map(|folder| folder.join(name).canonicalize().ok())
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.variables.keys().filter_map(|name| Some((name.to_str()?, self.text(name.to_str()?)?)))
    }

    /// `None` if the user has none. A relative path would lead into the checkout, where a pull
    /// request can put a program, so only our own variable may give one.
    pub(super) fn user_cache_dir(&self) -> Option<PathBuf> {
        self.value("CARGO_VENDORED_CACHE").map(PathBuf::from).or_else(|| {
            // Honoured on every system, and not only where it is the convention.
            let caches = [self.value("XDG_CACHE_HOME").map(PathBuf::from), self.caches.clone()];
            Some(caches.into_iter().flatten().find(|it| it.is_absolute())?.join("cargo-vendored"))
        })
    }

    pub(super) fn path(&self, name: &str) -> Option<PathBuf> {
        std::path::absolute(self.value(name)?).ok()
    }

    fn value(&self, name: &str) -> Option<&OsString> {
        self.variables.get(&OsString::from(name)).filter(|value| !value.is_empty())
    }
}
