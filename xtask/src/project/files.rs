//! Reads a project's files.

use std::path::PathBuf;
use std::{fs, io};

use crate::model::problem::Problem;
use crate::model::snapshot::Snapshot;
use crate::model::{paths, text};

/// The files below a project's root. Each method takes a path from that root, with `/`.
pub struct ProjectFiles {
    /// The folder that holds `registry.toml`.
    pub root: PathBuf,
}

impl ProjectFiles {
    /// The clean text of a file, or `None` if there is no such file.
    pub fn read(&self, path: &str) -> Result<Option<String>, Problem> {
        Ok(self.read_as_saved(path)?.as_deref().map(text::clean))
    }

    /// The text of a file, with any byte-order mark and CRLF.
    pub fn read_as_saved(&self, path: &str) -> Result<Option<String>, Problem> {
        let path = self.root.join(path);
        optional(fs::read_to_string(&path)).map_err(|error| Problem::io("read", &path, error))
    }

    /// A library's snapshot, if it has a readable one.
    pub fn snapshot(&self, library: &str) -> Option<Snapshot> {
        Snapshot::parse(&self.read(&paths::snapshot(library)).ok()??)
    }

    pub fn exists(&self, path: &str) -> bool {
        self.root.join(path).exists()
    }

    pub fn is_link(&self, path: &str) -> bool {
        self.root.join(path).is_symlink()
    }

    /// The bytes of a file.
    pub fn read_bytes(&self, path: &str) -> Result<Option<Vec<u8>>, Problem> {
        let path = self.root.join(path);
        optional(fs::read(&path)).map_err(|error| Problem::io("read", &path, error))
    }

    /// The length of a file.
    pub fn size_of(&self, path: &str) -> Option<u64> {
        fs::metadata(self.root.join(path)).ok().map(|file| file.len())
    }

    /// Every file below a folder, as sorted paths from the root. Hidden entries and `node_modules`
    /// are left out.
    pub fn under(&self, folder: &str) -> Result<Vec<String>, Problem> {
        let path = self.root.join(folder);
        let failed = |error| Problem::io("list", &path, error);
        let mut files = Vec::new();
        for entry in optional(fs::read_dir(&path)).map_err(failed)?.into_iter().flatten() {
            let entry = entry.map_err(failed)?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with('.') || name == "node_modules" {
                continue;
            }
            if entry.file_type().map_err(failed)?.is_dir() {
                files.extend(self.under(&format!("{folder}/{name}"))?);
            } else {
                files.push(format!("{folder}/{name}"));
            }
        }
        files.sort();
        Ok(files)
    }
}

/// Turns "not found" into `None`.
pub fn optional<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}
