//! The one place where bytes become a verified tarball.

use std::sync::Arc;

use nodejs_semver::Version;

use super::archive::{self, ArchiveError, UnpackedPackage};
use super::cache::{Cache, CachedTarball};
use super::connection::Connection;
use super::error::{NpmError, Result};
use super::http::{RegistryQuery, TARBALL};
use super::metadata::Metadata;
use super::packument::Release;
use super::request_error::RequestFault;
use super::same_package;
use crate::model::integrity::Integrity;

/// A package's archive, whose bytes matched the lock's hash or the registry's.
pub struct Tarball {
    name: String,
    version: Version,
    integrity: Integrity,
    bytes: Vec<u8>,
}

/// Gets tarballs from the cache or the registry.
pub(super) struct Tarballs {
    pub(super) connection: Arc<Connection>,
    pub(super) cache: Arc<Cache>,
    pub(super) metadata: Arc<Metadata>,
}

impl Tarballs {
    /// A verified tarball, which is of the same package as the app's.
    pub(super) fn fetch(
        &self,
        name: &str,
        version: &Version,
        locked: Option<&Integrity>,
    ) -> Result<Tarball> {
        if locked.is_none() {
            self.check_registry(name, version)?;
        }
        let tarball = self.fetch_any(name, version, locked)?;
        self.check_hash(&tarball)?;
        Ok(tarball)
    }

    /// Checks that the registry of `name` is the app's, or a mirror of it.
    pub(super) fn check_registry(&self, name: &str, version: &Version) -> Result<()> {
        let download = |version: &Version| Ok(self.fetch_any(name, version, None)?.bytes);
        same_package::check_registry(&self.connection, &self.metadata, name, version, download)
    }

    /// Checks a tarball against a hash of the app's that the guardrail cannot compare.
    pub(super) fn check_hash(&self, Tarball { name, version, bytes, .. }: &Tarball) -> Result<()> {
        same_package::check_tarball(&self.connection, name, version, bytes)
    }

    /// Whether the registry has this release, with this hash.
    pub(super) fn serves(&self, name: &str, version: &Version, hash: &Integrity) -> Result<bool> {
        match self.integrity(name, version) {
            Err(NpmError::UnknownVersion { .. }) => Ok(false),
            served => Ok(served? == *hash),
        }
    }

    fn fetch_any(
        &self,
        name: &str,
        version: &Version,
        locked: Option<&Integrity>,
    ) -> Result<Tarball> {
        let package = format!("{name}@{version}");
        let verified = |integrity, bytes| Tarball {
            name: name.to_owned(),
            version: version.clone(),
            integrity,
            bytes,
        };
        let release = locked.is_none().then(|| self.metadata.release(name, version)).transpose()?;

        if let Some(integrity) = locked.or_else(|| release.as_ref()?.integrity.as_ref()) {
            match self.cache.tarball(integrity)? {
                CachedTarball::FoundCredential(bytes) => {
                    return Ok(verified(integrity.clone(), bytes));
                }
                CachedTarball::Damaged(path) if self.connection.offline => {
                    return Err(NpmError::DamagedCache { package, path });
                }
                CachedTarball::Damaged(_) | CachedTarball::Missing => {}
            }
        }
        if self.connection.offline {
            let cache = self.cache.tarballs.path.clone();
            return Err(NpmError::Offline { what: format!("the tarball of {package}"), cache });
        }

        let release = release.map_or_else(|| self.metadata.release(name, version), Ok)?;
        let bytes = self.download(name, &package, &release)?;
        let integrity = Integrity::of(&bytes);
        let mismatch = match (locked, &release.checksum) {
            (Some(locked), _) => {
                (*locked != integrity).then(|| (locked.to_string(), integrity.to_string()))
            }
            (None, Some(stated)) => {
                stated.mismatch(&bytes).map(|actual| (stated.to_string(), actual))
            }
            (None, None) => return Err(NpmError::NoChecksum { package }),
        };
        if let Some((expected, actual)) = mismatch {
            return Err(NpmError::IntegrityMismatch {
                package,
                expected,
                actual,
                locked: locked.is_some(),
            });
        }
        self.cache.store_tarball(&integrity, &bytes)?;
        Ok(verified(integrity, bytes))
    }

    pub(super) fn integrity(&self, name: &str, version: &Version) -> Result<Integrity> {
        match self.metadata.release(name, version)?.integrity {
            Some(integrity) => Ok(integrity),
            None => Ok(self.fetch(name, version, None)?.integrity),
        }
    }

    fn download(&self, name: &str, package: &str, release: &Release) -> Result<Vec<u8>> {
        let (http, registry) = (self.connection.http()?, &self.connection.registry_of(name)?);
        let what = &format!("the tarball of {package}");
        let url = release
            .tarball
            .as_ref()
            .and_then(|stated| registry.tarball_url(&stated.0, &http.npmrc));
        let url = url.ok_or_else(|| {
            let fault = RequestFault::Malformed("its metadata gives no HTTP address".into());
            NpmError::request(fault, registry.base(), what)
        })?;
        http.send(&RegistryQuery { what, registry, url, accept: TARBALL, body: None })
    }
}

impl Tarball {
    /// The SHA-512 to lock, whichever hash the registry stated.
    pub fn integrity(&self) -> &Integrity {
        &self.integrity
    }

    #[cfg(test)]
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// Unpacks in memory, and checks that the package is the one asked for.
    pub fn unpack(&self) -> Result<UnpackedPackage> {
        let package = archive::unpack(&self.bytes).map_err(|reason| self.refused(reason))?;
        let (name, version) = (&package.package_json.name, &package.package_json.version);
        if *name != self.name || *version != self.version {
            return Err(NpmError::WrongPackage {
                package: self.label(),
                witness: "the tarball's package.json",
                found: format!("{name}@{version}"),
            });
        }
        Ok(package)
    }

    pub(super) fn refused(&self, reason: ArchiveError) -> NpmError {
        NpmError::Archive { package: self.label(), reason }
    }

    fn label(&self) -> String {
        format!("{}@{}", self.name, self.version)
    }
}

impl std::fmt::Debug for Tarball {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Tarball({}, {})", self.label(), self.integrity)
    }
}
