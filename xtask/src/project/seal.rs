//! Tells a staging folder that this tool made in this place from one that came with a checkout.
//!
//! The seal is a folder whose name spells the inode and the time of birth of another. Git, `tar` and
//! `cp` give that one a new inode and time. Both are empty, so a kill leaves neither half written.

use std::path::Path;
use std::time::UNIX_EPOCH;
use std::{fs, io};

const STAMP: &str = "stamp";

/// Seals a staging folder that was just created.
pub fn seal(staging: &Path) -> io::Result<()> {
    fs::create_dir(staging.join(STAMP))?;
    fs::create_dir(staging.join(name(staging)?))
}

/// Whether [`seal`] sealed this very folder. A link to a sealed folder is not one.
pub fn is_sealed(staging: &Path) -> bool {
    staging.symlink_metadata().is_ok_and(|found| found.is_dir())
        && name(staging).is_ok_and(|name| staging.join(name).exists())
}

fn name(staging: &Path) -> io::Result<String> {
    let stamp = staging.join(STAMP).symlink_metadata()?;
    // Not every file system records births.
    let born = stamp.created().or_else(|_| stamp.modified())?;
    let born = born.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos();
    #[cfg(unix)]
    let born = format!("{born}-{}", std::os::unix::fs::MetadataExt::ino(&stamp));
    Ok(format!("seal-{born}"))
}
