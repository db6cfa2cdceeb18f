//! Questions about a package's versions, asked of its registry or, offline, of the cache.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use jiff::Timestamp;
use nodejs_semver::Version;

use super::cache::Cache;
use super::connection::Connection;
use super::error::{NpmError, Result};
use super::http::{JSON, RegistryQuery};
use super::packument::{Packument, Release};
use super::request_error::{RequestError, RequestFault};
use crate::model::package_id::PackageId;

const ABBREVIATED: &str =
    "application/vnd.npm.install-v1+json; q=1.0, application/json; q=0.8, */*";

pub(super) struct Metadata {
    connection: Arc<Connection>,
    cache: Arc<Cache>,
    /// By name and form. Each has its own lock, so that threads share one request.
    packuments: Mutex<HashMap<(String, &'static str), Arc<PackumentSlot>>>,
    /// Fetching, provenance and the review each ask about a new release.
    releases: Mutex<BTreeMap<PackageId, Release>>,
}

type PackumentSlot = Mutex<Option<Arc<Packument>>>;

impl Metadata {
    pub(super) fn new(connection: Arc<Connection>, cache: Arc<Cache>) -> Self {
        Self { connection, cache, packuments: Mutex::default(), releases: Mutex::default() }
    }

    pub(super) fn packument(&self, name: &str) -> Result<Arc<Packument>> {
        self.packument_as(name, ABBREVIATED)
    }

    pub(super) fn published(&self, name: &str, version: &Version) -> Result<Option<Timestamp>> {
        let known = self.known_packument(name).and_then(|known| known.times.get(version).copied());
        if known.is_some() {
            return Ok(known);
        }
        Ok(self.packument_as(name, JSON)?.times.get(version).copied())
    }

    pub(super) fn has_dates(&self, name: &str) -> Result<bool> {
        Ok(!self.packument_as(name, JSON)?.times.is_empty())
    }

    pub(super) fn release(&self, name: &str, version: &Version) -> Result<Release> {
        let id = PackageId::new(name, version);
        let known = || self.releases.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(release) = known().get(&id) {
            return Ok(release.clone());
        }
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
            return Err(NpmError::WrongPackage {
                package: format!("{name}@{version}"),
                witness: "the registry's metadata",
                found: format!("{stated_name}@{stated_version}"),
            });
        }
        known().insert(id, release.clone());
        Ok(release)
    }

    /// `None` where the packument should answer: not every registry serves `/name/version`.
    fn version_document(&self, name: &str, version: &Version) -> Result<Option<Release>> {
        if self.known_packument(name).is_some() {
            return Ok(None);
        }
        match self.document(name, &format!("/{version}"), JSON, Release::parse) {
            Ok(release) => Ok(Some(release).filter(|release| release.tarball.is_some())),
            Err(NpmError::BadAnswer(_) | NpmError::Offline { .. }) => Ok(None),
            Err(NpmError::Unreachable(RequestError {
                fault: RequestFault::Busy { status, .. },
                ..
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
            Err(NpmError::BadAnswer(RequestError {
                origin,
                fault: RequestFault::Status { status, unset_variable },
                ..
            })) if status == 404 => Err(NpmError::UnknownPackage {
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

    fn slot(&self, name: &str, accept: &'static str) -> Arc<PackumentSlot> {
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
        let registry = self.connection.registry_of(name)?;
        let url = registry.url(&(name.replace('/', "%2f") + suffix));
        let key = format!("{url} {accept}");
        if self.connection.offline {
            let cached = self.cache.document(&key).and_then(|json| parse(&json).ok());
            return cached.ok_or_else(|| self.metadata_not_cached(name));
        }
        let what = &format!("the metadata of `{name}`");
        let json = self.connection.http()?.send(&RegistryQuery {
            what,
            registry: &registry,
            url,
            accept,
            body: None,
        })?;
        let document = parse(&json).map_err(|error| {
            NpmError::request(RequestFault::from_json(error), registry.base(), what)
        })?;
        // The copy serves only later offline runs, which say so if it is missing.
        let _ = self.cache.store_document(&key, &json);
        Ok(document)
    }

    fn unknown_version(&self, name: &str, version: &Version, packument: &Packument) -> NpmError {
        if self.connection.offline {
            // It may have been published since.
            return self.metadata_not_cached(&format!("{name}@{version}"));
        }
        let latest = packument.dist_tags.get("latest").cloned();
        NpmError::UnknownVersion { name: name.to_owned(), version: version.clone(), latest }
    }

    fn metadata_not_cached(&self, of: &str) -> NpmError {
        NpmError::Offline {
            what: format!("the metadata of `{of}`"),
            cache: self.cache.local.path.clone(),
        }
    }
}
