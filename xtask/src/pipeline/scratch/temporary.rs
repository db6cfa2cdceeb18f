//! Folders in the temporary directory. One that a killed command leaves is deleted by the next.

use std::fs::{self, File};
use std::path::Path;
use std::sync::Once;
use std::{env, io};

use tempfile::TempDir;

use crate::model::problem::Problem;

const PREFIX: &str = "cargo-vendored-";
/// Written once the folder is locked. It also tells our folders from others of a like name.
const MARKER: &str = ".cargo-vendored-scratch";

/// Deleted when dropped, and locked until then.
pub struct TemporaryFolder {
    folder: TempDir,
    _lock: File,
}

impl TemporaryFolder {
    pub fn new() -> Result<Self, Problem> {
        static CLEAN_UP: Once = Once::new();
        let parent = env::temp_dir();
        CLEAN_UP.call_once(|| delete_abandoned(&parent));
        Self::create(&parent).map_err(|error| Problem::io("write in", &parent, error))
    }

    fn create(parent: &Path) -> io::Result<Self> {
        let folder = TempDir::with_prefix_in(PREFIX, parent)?;
        let lock = File::open(folder.path())?;
        lock.lock()?;
        File::create(folder.path().join(MARKER))?;
        Ok(Self { folder, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// Deletes the folders that no process has locked. What cannot be deleted, such as another user's
/// folder, stays.
fn delete_abandoned(parent: &Path) {
    let entries = fs::read_dir(parent).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX)) {
        let path = entry.path();
        if path.join(MARKER).exists()
            && let Ok(folder) = File::open(&path)
            && folder.try_lock().is_ok()
        {
            let _ = fs::remove_dir_all(&path);
        }
    }
}
