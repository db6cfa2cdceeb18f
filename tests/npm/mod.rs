//! The npm client against loopback registries.

macro_rules! assert_matches {
    ($value:expr, $pattern:pat $(, $case:literal)?) => {
        match &$value {
            $pattern => {}
            other => panic!("got {other:?} {}", [$(format!($case),)? String::new()].concat()),
        }
    };
}

mod advisories;
mod archives;
mod cache;
mod configuration;
mod credentials;
mod faults;
mod fetching;
mod metadata;
mod network;

use std::fs;
use std::path::PathBuf;

use cargo_vendored::npm::{Client, Environment, Error, Integrity};
use nodejs_semver::Version;
use serde_json::json;
use tempfile::TempDir;

use crate::support::registry::Registry;

/// A project, a home and a registry that holds `left@1.0.0`. Clients see none of the real ones.
struct World {
    registry: Registry,
    left: Integrity,
    environment: Environment,
    folder: TempDir,
}

impl World {
    fn new() -> Self {
        Self::around(Registry::start())
    }

    fn around(registry: Registry) -> Self {
        let folder = tempfile::Builder::new().prefix("café npm ").tempdir().unwrap();
        let left = registry.publish("left", "1.0.0", &[("index.js", "exports.a = 1")], json!({}));
        let environment = Environment::default().with("HOME", folder.path().join("home"));
        let world = Self { registry, left, environment, folder };
        // At the lowest precedence, so that a test whose own setting is lost still stays on loopback.
        let settings = format!("registry={}\nfetch-retry-mintimeout=0", world.registry.url());
        world.write("home/.npmrc", &settings);
        world
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    fn write(&self, relative: &str, text: &str) {
        fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        fs::write(self.path(relative), text).unwrap();
    }

    fn npmrc(&self, text: &str) {
        self.write("project/.npmrc", text);
    }

    fn set(&mut self, variable: &str, value: &str) {
        self.environment = self.environment.clone().with(variable, value);
    }

    fn online(&self) -> Client {
        self.client(false)
    }

    fn offline(&self) -> Client {
        self.client(true)
    }

    fn client(&self, offline: bool) -> Client {
        let (root, cache) = (self.path("project"), self.path("project/cache"));
        Client::in_environment(self.environment.clone(), root, cache, offline).unwrap()
    }

    /// Fetches `left@1.0.0` with a new client and no lock.
    fn fetch_left(&self) -> Result<Integrity, Error> {
        Ok(self.online().fetch("left", &v("1.0.0"), None)?.integrity().clone())
    }

    /// The files of the tarball cache, without those for git.
    fn cached(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.path("project/cache/tarballs")).into_iter().flatten();
        let entries = entries.map(Result::unwrap);
        let entries =
            entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with(".git"));
        entries.map(|entry| entry.path()).collect()
    }
}

fn v(version: &str) -> Version {
    Version::parse(version).unwrap()
}

fn paths(registry: &Registry) -> Vec<String> {
    registry.requests().into_iter().map(|request| request.path).collect()
}

/// `//127.0.0.1:port/`, as `.npmrc` keys name a registry.
fn key(registry: &Registry) -> String {
    registry.url().split_once(':').unwrap().1.to_owned()
}

/// Asserts that the error and its hint together say each of `parts`.
#[track_caller]
fn assert_says(error: &Error, parts: &[&str]) {
    let text = format!("error: {error}\nhint: {}", error.hint().unwrap_or_default());
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

/// For a test that must change its whole process: runs it again, alone, after the shell commands
/// `set_up`. True in that second run. In the first, asserts that the second passed.
#[cfg(unix)]
fn is_rerun_after(set_up: &str) -> bool {
    if std::env::var_os("IS_RERUN").is_some() {
        return true;
    }
    let folder = TempDir::new().unwrap();
    let output = std::process::Command::new("sh")
        .args(["-c", &format!(r#"{set_up}; exec "$0" --exact "$1""#)])
        .arg(std::env::current_exe().unwrap())
        .arg(std::thread::current().name().expect("the harness names a test's thread"))
        .env("IS_RERUN", "1")
        .current_dir(&folder)
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("ok. 1 passed"), "{report}");
    false
}
