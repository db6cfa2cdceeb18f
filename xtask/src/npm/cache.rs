//! The cache's files. Each is renamed into place and checked on every read, so no lock or `fsync`
//! is needed: a torn or damaged entry is a miss.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, sync::Once};

use tempfile::TempDir;

use super::error::{NpmError, Result};
use crate::model::integrity::{Integrity, sha256};
use crate::model::problem::is_out_of_handles;

const PARTIAL_PREFIX: &str = ".partial-";
/// Far longer than any write takes, so a partial file of this age is from a killed command.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

pub(super) struct Cache {
    /// May be committed: everything here is checked against the lock.
    pub(super) tarballs: CacheFolder,
    /// Executables and metadata, which have no hash in the lock. They stay in the user's own
    /// cache, where a pull request cannot reach.
    pub(super) local: CacheFolder,
    /// Stands in for the user's cache where there is none, until the command ends.
    _temporary: Option<TempDir>,
}

pub(super) enum CachedTarball {
    FoundCredential(Vec<u8>),
    Missing,
    Damaged(PathBuf),
}

impl Cache {
    pub(super) fn new(cache_dir: Option<PathBuf>, user_cache_dir: Option<PathBuf>) -> Result<Self> {
        let absolute = |path: PathBuf| {
            std::path::absolute(&path).map_err(|cause| NpmError::Cache { path, cause })
        };
        let (user_cache_dir, temporary) = match user_cache_dir {
            Some(path) => (absolute(path)?, None),
            None => {
                let folder = TempDir::with_prefix("vendored-cache-")
                    .map_err(|cause| NpmError::Cache { path: std::env::temp_dir(), cause })?;
                (folder.path().to_owned(), Some(folder))
            }
        };
        let cache_dir = cache_dir.map_or(Ok(user_cache_dir.clone()), absolute)?;
        // Many repositories ignore `*.tgz`, or convert line ends in every file.
        let for_git =
            &[(".gitignore", ".partial-*\n!*.tgz\n"), (".gitattributes", "*.tgz binary\n")];
        Ok(Self {
            tarballs: CacheFolder::new(cache_dir.join("tarballs"), for_git),
            local: CacheFolder::new(user_cache_dir.join("local"), &[(".gitignore", "*\n")]),
            _temporary: temporary,
        })
    }

    pub(super) fn tarball(&self, integrity: &Integrity) -> Result<CachedTarball> {
        let path = self.tarballs.path.join(tarball_name(integrity));
        Ok(match fs::read(&path) {
            Ok(bytes) if Integrity::of(&bytes) == *integrity => {
                CachedTarball::FoundCredential(bytes)
            }
            Err(_) if !path.exists() => CachedTarball::Missing,
            Err(cause) if is_out_of_handles(&cause) => return Err(NpmError::Cache { path, cause }),
            _ => CachedTarball::Damaged(path),
        })
    }

    pub(super) fn store_tarball(&self, integrity: &Integrity, bytes: &[u8]) -> Result<()> {
        self.tarballs.write(&tarball_name(integrity), bytes, false)
    }

    /// The document last stored under `key`, if it is intact.
    pub(super) fn document(&self, key: &str) -> Option<Vec<u8>> {
        let entry = fs::read(self.local.path.join(document_name(key))).ok()?;
        let (digest, json) = entry.split_at_checked(64)?;
        (sha256(json).as_bytes() == digest).then(|| json.to_vec())
    }

    pub(super) fn store_document(&self, key: &str, json: &[u8]) -> Result<()> {
        self.local.write(&document_name(key), &[sha256(json).as_bytes(), json].concat(), false)
    }
}

fn tarball_name(integrity: &Integrity) -> String {
    format!("{}.tgz", integrity.to_hex())
}

fn document_name(key: &str) -> String {
    format!("{}.metadata", sha256(key))
}

/// A folder that is made on the first write.
pub(super) struct CacheFolder {
    pub(super) path: PathBuf,
    files_for_git: &'static [(&'static str, &'static str)],
    swept: Once,
}

impl CacheFolder {
    fn new(path: PathBuf, files_for_git: &'static [(&'static str, &'static str)]) -> Self {
        Self { path, files_for_git, swept: Once::new() }
    }

    pub(super) fn write(&self, name: &str, bytes: &[u8], executable: bool) -> Result<()> {
        self.swept.call_once(|| self.remove_abandoned_files());
        self.prepare()
            .and_then(|()| self.replace(name, bytes, executable))
            .map_err(|cause| NpmError::Cache { path: self.path.clone(), cause })
    }

    fn prepare(&self) -> io::Result<()> {
        fs::create_dir_all(&self.path)?;
        let mut absent =
            self.files_for_git.iter().filter(|(name, _)| !self.path.join(name).exists());
        absent.try_for_each(|(name, text)| self.replace(name, text.as_bytes(), false))
    }

    fn replace(&self, name: &str, bytes: &[u8], executable: bool) -> io::Result<()> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if executable {
            0o755
        } else {
            0o644
        }));
        let (mut file, partial) =
            builder.prefix(PARTIAL_PREFIX).tempfile_in(&self.path)?.into_parts();
        file.write_all(bytes)?;
        if executable {
            close_everywhere(file, &partial);
        }
        let path = self.path.join(name);
        if path.symlink_metadata().is_ok_and(|found| found.is_dir()) {
            fs::remove_dir_all(&path)?;
        }
        Ok(partial.persist(path)?)
    }

    fn remove_abandoned_files(&self) {
        for entry in fs::read_dir(&self.path).into_iter().flatten().flatten() {
            let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
            if entry.file_name().to_string_lossy().starts_with(PARTIAL_PREFIX)
                && age() > Some(ABANDONED_AFTER)
            {
                // Another command may have removed it first.
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

/// A child that another thread is starting holds a copy of `file` until it execs, and Linux will
/// not run a file that is open for writing. A file lock lasts until the last copy is
/// closed, so taking the lock again waits for that.
fn close_everywhere(file: fs::File, path: &Path) {
    if file.lock().is_ok() {
        drop(file);
        let _ = fs::File::open(path).and_then(|again| again.lock_shared());
    }
}
