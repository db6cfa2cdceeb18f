//! Keeps commands that run at once from working on one project together.

use std::fs::{File, TryLockError};
use std::path::Path;

use crate::model::problem::Problem;

/// Tells the user something at once, without waiting for the command's report.
pub type Notify = fn(&str);

/// What a command does with the project, and so which other commands it waits for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Reads only `registry.toml` and the lock, and waits for no build.
    Peek,
    /// Reads any file; shares the project with other readers.
    Read,
    /// Has the project to itself.
    Write,
}

/// Locks the root folder itself, which leaves no file behind and ends with the process.
pub fn lock_project(root: &Path, access: Access, notify: Notify) -> Result<Option<File>, Problem> {
    if access == Access::Peek {
        return Ok(None);
    }
    let failed = |error| Problem::io("lock", root, error);
    let folder = File::open(root).map_err(failed)?;
    let alone = access == Access::Write;
    match if alone { folder.try_lock() } else { folder.try_lock_shared() } {
        Ok(()) => {}
        Err(TryLockError::Error(error)) => return Err(failed(error)),
        Err(TryLockError::WouldBlock) => {
            notify("waiting for another `cargo vendored` command in this project");
            if alone { folder.lock() } else { folder.lock_shared() }.map_err(failed)?;
        }
    }
    Ok(Some(folder))
}
