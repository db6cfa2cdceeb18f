//! Whether a registry's package is the one that the app has, and not a stranger's of that name.

use std::io::Read;

use flate2::read::GzDecoder;
use nodejs_semver::Version;

use super::checksum::Checksum;
use super::connection::Connection;
use super::error::{NpmError, Result};
use super::metadata::Metadata;
use crate::model::app_release::{AppRelease, OF_TAR, ReleaseOrigin};

/// Above what a package may unpack to, so that a longer tar is refused anyway.
const MAX_TAR_BYTES: u64 = 1 << 30;

/// Checks that the registry of `name` is the app's or a mirror of it, before `version` is taken
/// from there for the first time. `download` gets the tarball of another version.
pub(super) fn check_registry(
    connection: &Connection,
    metadata: &Metadata,
    name: &str,
    version: &Version,
    download: impl Fn(&Version) -> Result<Vec<u8>>,
) -> Result<()> {
    let releases = (connection.app.releases)(name);
    let has_hash = |release: &&AppRelease| !release.integrity.is_empty();
    if has_hash_of(connection, name, version) {
        return Ok(());
    }
    let (registry, npmrc) = (connection.registry_of(name)?, &connection.http()?.npmrc);
    let theirs = releases.iter().find_map(|release| registry.other_server(release, npmrc));
    let refusal = || NpmError::other_origin(name, theirs, registry.base());
    // pnpm and bun seldom record a server, and a scope's route may be missing on this machine.
    let may_be_private = name.starts_with('@') && releases.iter().all(|it| it.origins.is_empty());

    match (releases.iter().rfind(has_hash), theirs) {
        (Some(witness), _) if theirs.is_some() || may_be_private => {
            let stated = match metadata.release(name, &witness.version) {
                Err(NpmError::UnknownVersion { .. }) => return Err(refusal()),
                release => release?.checksum.map(|checksum| checksum.to_string()),
            };
            let is_same = stated.is_some_and(|hash| witness.integrity.contains(&hash))
                || mismatch(witness, &download(&witness.version)?).is_none();
            if is_same { Ok(()) } else { Err(refusal()) }
        }
        (None, Some(theirs)) => {
            let tarball = metadata.release(name, version)?.tarball;
            let is_same = tarball.and_then(|it| ReleaseOrigin::of(&it.0))
                == Some(ReleaseOrigin::Server(theirs.into()));
            if is_same { Ok(()) } else { Err(refusal()) }
        }
        _ => Ok(()),
    }
}

/// Checks that a routed registry serves a release that is already locked, where the app's lockfile
/// has no hash that would show it. `is_served` asks the registry.
pub(super) fn check_locked(
    connection: &Connection,
    name: &str,
    version: &Version,
    is_served: impl Fn() -> Result<bool>,
) -> Result<()> {
    let releases = (connection.app.releases)(name);
    let mut origins = releases.iter().flat_map(|release| &release.origins);
    let may_be_routed =
        name.starts_with('@') || origins.any(|it| matches!(it, ReleaseOrigin::Named(_)));
    if has_hash_of(connection, name, version) || !may_be_routed {
        return Ok(());
    }
    let registry = connection.registry_of(name)?;
    if registry.is_general(&connection.http()?.npmrc) {
        return Ok(());
    }
    if is_served()? {
        return Ok(());
    }
    Err(NpmError::NotServed {
        package: format!("{name}@{version}"),
        registry: registry.base().origin().ascii_serialization(),
    })
}

/// Whether the app's lockfile has a hash of this release.
pub(super) fn has_hash_of(connection: &Connection, name: &str, version: &Version) -> bool {
    let releases = (connection.app.releases)(name);
    releases.iter().any(|it| it.version == *version && !it.integrity.is_empty())
}

/// Checks a tarball against the app's hash, where that is not the SHA-512 that the guardrail
/// compares with the lock.
pub(super) fn check_tarball(
    connection: &Connection,
    name: &str,
    version: &Version,
    bytes: &[u8],
) -> Result<()> {
    let releases = (connection.app.releases)(name);
    let release = releases.iter().find(|release| release.version == *version);
    let release = release.filter(|it| !it.integrity.iter().any(|hash| hash.starts_with("sha512-")));
    match release.and_then(|release| mismatch(release, bytes)) {
        Some(theirs) => Err(NpmError::NotTheApps { package: format!("{name}@{version}"), theirs }),
        None => Ok(()),
    }
}

/// The app's strongest hash of `release`, if `tarball` does not have it.
fn mismatch(release: &AppRelease, tarball: &[u8]) -> Option<String> {
    let of_tar = release.integrity.iter().find_map(|hash| hash.strip_prefix(OF_TAR));
    let checksum = Checksum::strongest(of_tar.unwrap_or(&release.integrity.join(" ")), "")?;
    let mut tar = Vec::new();
    let is_unpacked = of_tar.is_some()
        && GzDecoder::new(tarball).take(MAX_TAR_BYTES).read_to_end(&mut tar).is_ok();
    checksum.mismatch(if is_unpacked { &tar } else { tarball }).map(|_| checksum.to_string())
}
