//! The environment variables that the client reads, as a value.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

/// The per-user cache folder, which `CARGO_VENDORED_CACHE` overrides.
pub fn default_cache_dir() -> PathBuf {
    Environment::current().user_cache_dir()
}

/// A set of environment variables. It has no `Debug`, because tokens live here.
#[derive(Clone, Default)]
pub struct Environment(BTreeMap<OsString, OsString>);

impl Environment {
    /// This process's variables.
    pub fn current() -> Self {
        Self(std::env::vars_os().collect())
    }

    /// Sets one variable.
    pub fn with(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.0.insert(name.into(), value.into());
        self
    }

    /// A variable's text. An empty one counts as unset, which is how CI passes a missing secret.
    pub(super) fn text(&self, name: &str) -> Option<&str> {
        self.value(name)?.to_str()
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.keys().filter_map(|name| Some((name.to_str()?, self.text(name.to_str()?)?)))
    }

    pub(super) fn home(&self) -> Option<PathBuf> {
        self.path(if cfg!(windows) { "USERPROFILE" } else { "HOME" })
    }

    pub(super) fn user_cache_dir(&self) -> PathBuf {
        self.path("CARGO_VENDORED_CACHE").unwrap_or_else(|| {
            let in_home = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
            let caches = self.path(if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_CACHE_HOME" });
            let home = || self.home().or_else(std::env::home_dir).unwrap_or_default();
            caches.unwrap_or_else(|| home().join(in_home)).join("cargo-vendored")
        })
    }

    fn path(&self, name: &str) -> Option<PathBuf> {
        std::path::absolute(self.value(name)?).ok()
    }

    fn value(&self, name: &str) -> Option<&OsString> {
        self.0.get(&OsString::from(name)).filter(|value| !value.is_empty())
    }
}
