//! Which lockfile governs a folder.

use std::path::{Path, PathBuf};

use super::manager::{BINARY_LOCKFILE, LOCKFILES, PackageManager};
use super::manifest::AppManifest;
use super::unresolved::UnresolvedReason;

/// A lockfile on disk.
#[derive(Clone, Debug)]
pub struct LockfileLocation {
    pub manager: PackageManager,
    pub root: PathBuf,
    pub file: &'static str,
}

impl LockfileLocation {
    pub fn path(&self) -> PathBuf {
        self.root.join(self.file)
    }
}

/// The nearest lockfile at or above `folder`.
pub fn governing_lockfile(folder: &Path) -> Result<LockfileLocation, UnresolvedReason> {
    let candidates = folder
        .ancestors()
        .map(lockfiles_in)
        .find(|candidates| !candidates.is_empty())
        .ok_or(UnresolvedReason::NoLockfile)?;
    let found = match candidates.as_slice() {
        [only] => only,
        several => chosen(several).ok_or_else(|| {
            UnresolvedReason::Ambiguous(several.iter().map(|found| found.file).collect())
        })?,
    };
    if found.file == BINARY_LOCKFILE {
        Err(UnresolvedReason::BinaryLockfile)
    } else {
        Ok(found.clone())
    }
}

fn lockfiles_in(folder: &Path) -> Vec<LockfileLocation> {
    let preferred = |&(manager, files): &(PackageManager, &[&'static str])| {
        let file = files.iter().find(|file| folder.join(file).exists())?;
        Some(LockfileLocation { manager, root: folder.into(), file })
    };
    LOCKFILES.iter().filter_map(preferred).collect()
}

/// The lockfile of the manager that the nearest `packageManager` names, as Corepack finds it.
fn chosen(candidates: &[LockfileLocation]) -> Option<&LockfileLocation> {
    let named = candidates.first()?.root.ancestors().find_map(|folder| {
        let manifest = AppManifest::read(folder).ok()??;
        manifest.package_manager().map(|(name, _)| name.to_owned())
    })?;
    candidates.iter().find(|found| found.manager.to_string() == named)
}
