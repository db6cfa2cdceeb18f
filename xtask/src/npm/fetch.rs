//! The one place where bytes become a verified tarball.

use nodejs_semver::Version;

use super::cache::Lookup;
use super::http::{Failure, Request, TARBALL};
use super::{ArchiveError, Client, Error, Integrity, Package, Release, Result, archive};

/// A package's archive, whose bytes matched the lock's hash or the registry's.
pub struct Tarball {
    name: String,
    version: Version,
    integrity: Integrity,
    bytes: Vec<u8>,
}

impl Client {
    /// The tarball of a version. With `locked`, only those bytes will do, and a cached copy costs
    /// no request. Without, the registry's strongest checksum decides.
    pub fn fetch(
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
        let release = locked.is_none().then(|| self.release(name, version)).transpose()?;

        if let Some(integrity) = locked.or_else(|| release.as_ref()?.integrity.as_ref()) {
            match self.cache.tarball(integrity) {
                Lookup::Found(bytes) => return Ok(verified(integrity.clone(), bytes)),
                Lookup::Damaged(path) if self.offline => {
                    return Err(Error::DamagedCache { package, path });
                }
                Lookup::Damaged(_) | Lookup::Missing => {}
            }
        }
        if self.offline {
            let cache = self.cache.tarballs.path.clone();
            return Err(Error::Offline { what: format!("the tarball of {package}"), cache });
        }

        let release = release.map_or_else(|| self.release(name, version), Ok)?;
        let bytes = self.download(name, &package, &release)?;
        let integrity = Integrity::of(&bytes);
        let mismatch = match (locked, &release.checksum) {
            (Some(locked), _) => {
                (*locked != integrity).then(|| (locked.to_string(), integrity.to_string()))
            }
            (None, Some(stated)) => {
                stated.mismatch(&bytes).map(|actual| (stated.to_string(), actual))
            }
            (None, None) => return Err(Error::NoChecksum { package }),
        };
        if let Some((expected, actual)) = mismatch {
            return Err(Error::IntegrityMismatch {
                package,
                expected,
                actual,
                locked: locked.is_some(),
            });
        }
        self.cache.store_tarball(&integrity, &bytes)?;
        Ok(verified(integrity, bytes))
    }

    /// A version's SHA-512, from metadata alone unless the registry knows only a weaker hash.
    pub fn integrity(&self, name: &str, version: &Version) -> Result<Integrity> {
        match self.release(name, version)?.integrity {
            Some(integrity) => Ok(integrity),
            None => Ok(self.fetch(name, version, None)?.integrity),
        }
    }

    fn download(&self, name: &str, package: &str, release: &Release) -> Result<Vec<u8>> {
        let (http, registry) = (self.http()?, &self.registry_of(name)?);
        let what = &format!("the tarball of {package}");
        let url = release
            .tarball
            .as_ref()
            .and_then(|stated| registry.tarball_url(&stated.0, &http.npmrc));
        let url = url.ok_or_else(|| {
            Failure::Malformed("its metadata gives no HTTP address".into())
                .at(registry.base(), what)
        })?;
        http.send(&Request { what, registry, url, accept: TARBALL, body: None })
    }
}

impl Tarball {
    /// The SHA-512 to lock, whichever hash the registry stated.
    pub fn integrity(&self) -> &Integrity {
        &self.integrity
    }

    /// The archive as published.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Unpacks in memory, and checks that the package is the one asked for.
    pub fn unpack(&self) -> Result<Package> {
        let package = archive::unpack(&self.bytes).map_err(|reason| self.refused(reason))?;
        let (name, version) = (&package.manifest.name, &package.manifest.version);
        if *name != self.name || *version != self.version {
            return Err(Error::WrongPackage {
                package: self.label(),
                witness: "the tarball's package.json",
                found: format!("{name}@{version}"),
            });
        }
        Ok(package)
    }

    pub(super) fn refused(&self, reason: ArchiveError) -> Error {
        Error::Archive { package: self.label(), reason }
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
