//! A program out of a package, kept unpacked so that running it costs no decompression.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use nodejs_semver::Version;
use sha2::{Digest, Sha256};

use super::archive::ArchiveError;
use super::cache::CacheFolder;
use super::error::Result;
use super::tarballs::Tarballs;
use crate::model::integrity::{Integrity, sha256};

/// Checks the copy in `folder` against the SHA-256 noted when it left the verified tarball, and
/// unpacks it again if they differ. The tarball is checked too, so a run that succeeds leaves a
/// cache that is fit to commit.
pub(super) fn runnable_copy(
    tarballs: &Tarballs,
    folder: &CacheFolder,
    name: &str,
    version: &Version,
    integrity: &Integrity,
    path_in_package: &str,
) -> Result<PathBuf> {
    let key = sha256(format!("{name}@{version} {integrity} {path_in_package}"));
    let program = format!("{key}-{}", path_in_package.rsplit('/').next().unwrap_or_default());
    let note = format!("{key}.sha256");
    let path = folder.path.join(&program);

    let (tarball, is_intact) = rayon::join(
        || tarballs.fetch(name, version, Some(integrity)),
        || {
            fs::read_to_string(folder.path.join(&note))
                .is_ok_and(|noted| runnable_digest(&path) == Some(noted))
        },
    );
    let tarball = tarball?;
    if !is_intact {
        let file = tarball.unpack()?.files.remove(path_in_package);
        let file =
            file.ok_or_else(|| tarball.refused(ArchiveError::Missing(path_in_package.into())))?;
        folder.write(&program, &file.bytes, true)?;
        folder.write(&note, sha256(&file.bytes).as_bytes(), false)?;
    }
    Ok(path)
}

/// The file's SHA-256, if it can be read and run.
fn runnable_digest(path: &Path) -> Option<String> {
    let mut file = fs::File::open(path).ok()?;
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&file.metadata().ok()?) & 0o100 == 0 {
        return None;
    }
    // One small buffer: faulting in ten fresh megabytes costs as much as hashing them.
    let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 128 << 10]);
    loop {
        match file.read(&mut buffer).ok()? {
            0 => return Some(hex::encode(hasher.finalize())),
            length => hasher.update(&buffer[..length]),
        }
    }
}
