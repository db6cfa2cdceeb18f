//! The client, and its questions about metadata.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use jiff::Timestamp;
use nodejs_semver::Version;

use super::cache::Cache;
use super::http::{Failure, Http, JSON, Request};
use super::npmrc::Npmrc;
use super::registry::Registry;
use super::{Environment, Error, Packument, Release, RequestError, Result, validate_name};

const ABBREVIATED: &str =
    "application/vnd.npm.install-v1+json; q=1.0, application/json; q=0.8, */*";

/// Talks to the registries that npm's configuration names. Threads share one by reference.
pub struct Client {
    pub(super) cache: Cache,
    pub(super) offline: bool,
    npmrc_folders: Vec<PathBuf>,
    environment: Environment,
    http: OnceLock<Http>,
    /// By name and form. Each has its own lock, so that threads share one request.
    packuments: Mutex<HashMap<(String, &'static str), Arc<Slot>>>,
}

type Slot = Mutex<Option<Arc<Packument>>>;

impl Client {
    /// A client that keeps tarballs under `cache_dir`. Nothing is read until it is needed.
    pub fn new(project_root: impl AsRef<Path>, cache_dir: PathBuf, offline: bool) -> Result<Self> {
        Self::in_environment(Environment::current(), project_root, cache_dir, offline)
    }

    /// Like [`Client::new`], with other variables than this process's.
    pub fn in_environment(
        environment: Environment,
        project_root: impl AsRef<Path>,
        cache_dir: PathBuf,
        offline: bool,
    ) -> Result<Self> {
        let absolute = std::path::absolute(&cache_dir)
            .map_err(|cause| Error::Cache { path: cache_dir, cause })?;
        Ok(Self {
            cache: Cache::new(&absolute, &environment.user_cache_dir()),
            offline,
            npmrc_folders: vec![project_root.as_ref().to_owned()],
            environment,
            http: OnceLock::new(),
            packuments: Mutex::default(),
        })
    }

    /// Also reads the `.npmrc` in `folder`, such as the app's: after the project's, before the user's.
    pub fn with_npmrc_in(mut self, folder: impl Into<PathBuf>) -> Self {
        self.npmrc_folders.push(folder.into());
        self
    }

    /// Every version of `name`, asked for once per client. Offline, the last answer seen.
    pub fn packument(&self, name: &str) -> Result<Arc<Packument>> {
        self.packument_as(name, ABBREVIATED)
    }

    /// When a version was published, if the registry says.
    pub fn published(&self, name: &str, version: &Version) -> Result<Option<Timestamp>> {
        let known = self.known_packument(name).and_then(|known| known.times.get(version).copied());
        if known.is_some() {
            return Ok(known);
        }
        Ok(self.packument_as(name, JSON)?.times.get(version).copied())
    }

    /// One version's metadata, without the whole packument where the registry allows.
    pub fn release(&self, name: &str, version: &Version) -> Result<Release> {
        let release = match self.version_document(name, version)? {
            Some(release) => release,
            None => {
                let packument = self.packument(name)?;
                packument
                    .versions
                    .get(version)
                    .cloned()
                    .ok_or_else(|| self.unknown_version(name, version, &packument))?
            }
        };
        let exact = version.to_string();
        let stated_name = release.name.as_deref().unwrap_or(name);
        let stated_version = release.version.as_deref().unwrap_or(&exact);
        if stated_name != name || Version::parse(stated_version).ok().as_ref() != Some(version) {
            return Err(Error::WrongPackage {
                package: format!("{name}@{version}"),
                witness: "the registry's metadata",
                found: format!("{stated_name}@{stated_version}"),
            });
        }
        Ok(release)
    }

    pub(super) fn http(&self) -> Result<&Http> {
        if let Some(http) = self.http.get() {
            return Ok(http);
        }
        let http = Http::new(Npmrc::load(&self.npmrc_folders, self.environment.clone())?)?;
        Ok(self.http.get_or_init(|| http))
    }

    pub(super) fn registry_of(&self, name: &str) -> Result<Registry> {
        validate_name(name)?;
        Ok(Registry::of(name, &self.http()?.npmrc)?)
    }

    /// `None` where the packument should answer: not every registry serves `/name/version`.
    fn version_document(&self, name: &str, version: &Version) -> Result<Option<Release>> {
        if self.known_packument(name).is_some() {
            return Ok(None);
        }
        match self.document(name, &format!("/{version}"), JSON, Release::parse) {
            Ok(release) => Ok(Some(release).filter(|release| release.tarball.is_some())),
            Err(Error::BadAnswer(_) | Error::Offline { .. }) => Ok(None),
            Err(Error::Unreachable(RequestError {
                failure: Failure::Busy { status, .. }, ..
            })) if matches!(status.as_u16(), 500 | 501) => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn packument_as(&self, name: &str, accept: &'static str) -> Result<Arc<Packument>> {
        let slot = self.slot(name, accept);
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(packument) = &*slot {
            return Ok(packument.clone());
        }
        match self.document(name, "", accept, Packument::parse) {
            Ok(packument) => Ok(slot.insert(Arc::new(packument)).clone()),
            Err(Error::BadAnswer(RequestError {
                origin,
                failure: Failure::Status { status, unset_variable },
                ..
            })) if status == 404 => Err(Error::UnknownPackage {
                name: name.to_owned(),
                registry: origin,
                unset_variable,
            }),
            Err(error) => Err(error),
        }
    }

    fn known_packument(&self, name: &str) -> Option<Arc<Packument>> {
        self.slot(name, ABBREVIATED).lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn slot(&self, name: &str, accept: &'static str) -> Arc<Slot> {
        let mut slots = self.packuments.lock().unwrap_or_else(PoisonError::into_inner);
        slots.entry((name.to_owned(), accept)).or_default().clone()
    }

    /// Online, always the registry's present answer: a stale one never stands in for an outage.
    fn document<T>(
        &self,
        name: &str,
        suffix: &str,
        accept: &'static str,
        parse: fn(&[u8]) -> serde_json::Result<T>,
    ) -> Result<T> {
        let registry = self.registry_of(name)?;
        let url = registry.url(&(name.replace('/', "%2f") + suffix));
        let key = format!("{url} {accept}");
        if self.offline {
            let cached = self.cache.document(&key).and_then(|json| parse(&json).ok());
            return cached.ok_or_else(|| self.metadata_not_cached(name));
        }
        let what = &format!("the metadata of `{name}`");
        let json =
            self.http()?.send(&Request { what, registry: &registry, url, accept, body: None })?;
        let document =
            parse(&json).map_err(|error| Failure::from_json(error).at(registry.base(), what))?;
        // Only a later offline run misses this copy, and that run says so.
        let _ = self.cache.store_document(&key, &json);
        Ok(document)
    }

    fn unknown_version(&self, name: &str, version: &Version, packument: &Packument) -> Error {
        if self.offline {
            // It may have been published since.
            return self.metadata_not_cached(&format!("{name}@{version}"));
        }
        let latest = packument.dist_tags.get("latest").cloned();
        Error::UnknownVersion { name: name.to_owned(), version: version.clone(), latest }
    }

    fn metadata_not_cached(&self, of: &str) -> Error {
        Error::Offline {
            what: format!("the metadata of `{of}`"),
            cache: self.cache.local.path.clone(),
        }
    }
}
