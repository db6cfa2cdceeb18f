//! All that the rest of the tool asks of registries.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;
use nodejs_semver::Version;

use super::app_install::AppInstall;
use super::audit::{self, AuditAnswers, AuditedRelease};
use super::cache::Cache;
use super::connection::Connection;
use super::environment::Environment;
use super::error::Result;
use super::executable;
use super::metadata::Metadata;
use super::packument::{Packument, Release};
use super::same_package;
use super::tarballs::{Tarball, Tarballs};
use crate::model::integrity::Integrity;
use crate::model::manifest::AuditRegistry;

/// Where a [`Client`] finds its configuration, and keeps what it fetches.
pub struct ClientSettings {
    pub environment: Environment,
    /// The folder of `registry.toml`, whose `.npmrc` is read.
    pub project_folder: PathBuf,
    pub app: AppInstall,
    /// Where tarballs go, if not in the user's cache.
    pub cache_dir: Option<PathBuf>,
    /// Use only the cache.
    pub offline: bool,
}

/// Talks to the registries that the app's package manager would. Threads share one by reference.
pub struct Client {
    connection: Arc<Connection>,
    cache: Arc<Cache>,
    metadata: Arc<Metadata>,
    tarballs: Tarballs,
}

impl Client {
    /// Reads nothing until it is needed.
    pub fn new(settings: ClientSettings) -> Result<Self> {
        let ClientSettings { environment, project_folder, app, cache_dir, offline } = settings;
        let cache = Arc::new(Cache::new(cache_dir, environment.user_cache_dir())?);
        let connection = Arc::new(Connection::new(environment, project_folder, app, offline));
        let metadata = Arc::new(Metadata::new(connection.clone(), cache.clone()));
        let tarballs = Tarballs {
            connection: connection.clone(),
            cache: cache.clone(),
            metadata: metadata.clone(),
        };
        Ok(Self { connection, cache, metadata, tarballs })
    }

    /// Every version of `name`, asked for once per client. Offline, the last answer seen.
    pub fn packument(&self, name: &str) -> Result<Arc<Packument>> {
        self.metadata.packument(name)
    }

    /// When a version was published, if the registry says.
    pub fn published(&self, name: &str, version: &Version) -> Result<Option<Timestamp>> {
        self.metadata.published(name, version)
    }

    /// Whether the registry says of any version when it was published.
    pub fn has_dates(&self, name: &str) -> Result<bool> {
        self.metadata.has_dates(name)
    }

    /// One version's metadata, without the whole packument where the registry allows.
    pub fn release(&self, name: &str, version: &Version) -> Result<Release> {
        self.metadata.release(name, version)
    }

    /// The tarball of a version. With `locked`, only those bytes will do, and a cached copy costs
    /// no request. Without, the registry's strongest checksum decides.
    pub fn fetch(
        &self,
        name: &str,
        version: &Version,
        locked: Option<&Integrity>,
    ) -> Result<Tarball> {
        self.tarballs.fetch(name, version, locked)
    }

    /// A version's SHA-512, from metadata alone unless the registry knows only a weaker hash.
    pub fn integrity(&self, name: &str, version: &Version) -> Result<Integrity> {
        self.tarballs.integrity(name, version)
    }

    /// Checks that a locked release is what the registry of its route serves. Offline, and for a
    /// package of the general registry, nothing is asked.
    pub fn check_locked(&self, name: &str, version: &Version, locked: &Integrity) -> Result<()> {
        let is_served = || Ok(self.integrity(name, version)? == *locked);
        same_package::check_locked(&self.connection, name, version, is_served)
    }

    /// The absolute path of a verified, runnable copy of the file at `path` in a package.
    pub fn executable(
        &self,
        name: &str,
        version: &Version,
        integrity: &Integrity,
        path: &str,
    ) -> Result<PathBuf> {
        executable::runnable_copy(&self.tarballs, &self.cache.local, name, version, integrity, path)
    }

    /// The advisories of these releases. Each name goes only to the registry that it came from,
    /// or to `other` if that may hear of it. One registry's failure hides no other's answer.
    pub fn advisories(
        &self,
        releases: &BTreeSet<AuditedRelease>,
        other: Option<&AuditRegistry>,
    ) -> Result<AuditAnswers> {
        audit::ask(&self.connection, releases, other)
    }
}
