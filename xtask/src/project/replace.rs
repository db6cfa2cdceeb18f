//! Puts one staged file in its place, in one step.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::files::optional;

/// Renames `staged` over `target`, so that a running app never reads half a file. Safe to repeat
/// for as long as `staged` exists.
pub fn replace(staged: &Path, target: &Path) -> io::Result<()> {
    target.parent().map_or(Ok(()), fs::create_dir_all)?;
    match fs::rename(staged, target) {
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => copy_across(staged, target),
        outcome => outcome,
    }
}

fn copy_across(staged: &Path, target: &Path) -> io::Result<()> {
    // One name, so that the next command removes what a kill left.
    let beside = target.with_file_name(".cargo-vendored-partial");
    optional(fs::remove_file(&beside))?;
    let (mut source, mut copy) = (File::open(staged)?, File::create_new(&beside)?);
    io::copy(&mut source, &mut copy)?;
    // Some file systems have no permissions.
    let _ = copy.set_permissions(source.metadata()?.permissions());
    copy.sync_data()?;
    fs::rename(beside, target)?;
    fs::remove_file(staged)
}
