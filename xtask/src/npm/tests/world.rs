//! What the tests of the client share.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use loopback_registry::LoopbackRegistry;
use nodejs_semver::Version;
use serde_json::json;
use tempfile::TempDir;

use crate::model::integrity::Integrity;
use crate::npm::app_install::{AppInstall, ManagerDialect};
use crate::npm::client::{Client, ClientSettings};
use crate::npm::environment::Environment;
use crate::npm::error::NpmError;

/// A project, a home and a registry that holds `left@1.0.0`. Clients see none of the real ones.
pub struct TestWorld {
    pub registry: LoopbackRegistry,
    pub left: Integrity,
    pub dialect: ManagerDialect,
    environment: Environment,
    folder: TempDir,
}

impl TestWorld {
    pub fn new() -> Self {
        Self::around(LoopbackRegistry::start())
    }

    pub fn around(registry: LoopbackRegistry) -> Self {
        let folder = tempfile::Builder::new().prefix("café npm ").tempdir().unwrap();
        let left = registry
            .publish("left", "1.0.0", &[("index.js", "exports.a = 1")], json!({}))
            .parse()
            .unwrap();
        let home = folder.path().join("home");
        let caches = Some(home.join(".cache"));
        let environment = Environment { variables: BTreeMap::new(), home: Some(home), caches };
        let world = Self { registry, left, dialect: ManagerDialect::Npm, environment, folder };
        // At the lowest precedence, so that a test whose own setting is lost still stays on
        // loopback.
        let settings = format!("registry={}\nfetch-retry-mintimeout=0", world.registry.url());
        world.write("home/.npmrc", &settings);
        world
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    pub fn write(&self, relative: &str, text: &str) {
        fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        fs::write(self.path(relative), text).unwrap();
    }

    pub fn npmrc(&self, text: &str) {
        self.write("project/.npmrc", text);
    }

    pub fn set(&mut self, variable: &str, value: &str) {
        self.environment.variables.insert(variable.into(), value.into());
    }

    pub fn online(&self) -> Client {
        self.client(false)
    }

    pub fn offline(&self) -> Client {
        self.client(true)
    }

    pub fn client(&self, offline: bool) -> Client {
        let settings = ClientSettings {
            environment: self.environment.clone(),
            project_folder: self.path("project"),
            apps: vec![app_without_packages(
                self.dialect,
                self.path("app/member"),
                self.path("app"),
            )],
            cache_dir: Some(self.path("project/cache")),
            offline,
        };
        Client::new(settings).unwrap()
    }

    /// Fetches `left@1.0.0` with a new client and no lock.
    pub fn fetch_left(&self) -> Result<Integrity, NpmError> {
        Ok(self.online().fetch("left", &v("1.0.0"), None)?.integrity().clone())
    }

    /// The files of the tarball cache, without those for git.
    pub fn cached(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.path("project/cache/tarballs")).into_iter().flatten();
        let entries = entries.map(Result::unwrap);
        let entries =
            entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with(".git"));
        entries.map(|entry| entry.path()).collect()
    }
}

pub fn app_without_packages(dialect: ManagerDialect, folder: PathBuf, root: PathBuf) -> AppInstall {
    AppInstall {
        dialect,
        folder,
        root,
        releases: Box::new(|_| Vec::new()),
        private_servers: Box::new(|_| Vec::new()),
    }
}

pub fn v(version: &str) -> Version {
    Version::parse(version).unwrap()
}

pub fn paths(registry: &LoopbackRegistry) -> Vec<String> {
    registry.requests().into_iter().map(|request| request.path).collect()
}

/// `//127.0.0.1:port/`, as `.npmrc` keys name a registry.
pub fn key(registry: &LoopbackRegistry) -> String {
    registry.url().split_once(':').unwrap().1.to_owned()
}

/// Asserts that the error and its hint together say each of `parts`.
#[track_caller]
pub fn assert_says(error: &NpmError, parts: &[&str]) {
    let text = format!("error: {error}\nhint: {}", error.hint());
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

/// For a test that must change its whole process: runs it again, alone, after the shell commands
/// `set_up`. True in that second run. In the first, asserts that the second passed.
#[cfg(unix)]
pub fn is_rerun_after(set_up: &str) -> bool {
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
