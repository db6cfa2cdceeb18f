//! Which lockfile governs a folder.

use std::path::{Path, PathBuf};

use nodejs_semver::Range;

use super::manager::{BINARY_LOCKFILE, LOCKFILES, PackageManager, SHRINKWRAP};
use super::manifest::AppManifest;
use super::unresolved::UnresolvedReason;

/// A lockfile on disk.
#[derive(Clone, Debug)]
pub struct LockfileLocation {
    pub manager: PackageManager,
    pub root: PathBuf,
    pub file: &'static str,
}

/// The package manager that a project names.
struct NamedManager {
    name: String,
    versions: Option<Range>,
}

impl LockfileLocation {
    pub fn path(&self) -> PathBuf {
        self.root.join(self.file)
    }

    /// Whether the manager is of version `major` or later, if the project settles that.
    pub fn is_at_least(&self, major: u32) -> Option<bool> {
        let named = NamedManager::of(&self.root).filter(|it| it.is(self.manager))?;
        let allows = |sign| {
            let range = Range::parse(format!("{sign}{major}.0.0-0")).ok()?;
            Some(named.versions.as_ref()?.allows_any(&range))
        };
        let is_new = allows(">=")?;
        (is_new != allows("<")?).then_some(is_new)
    }
}

impl NamedManager {
    /// The nearest `packageManager`, as Corepack finds it.
    fn of(folder: &Path) -> Option<NamedManager> {
        folder.ancestors().find_map(|folder| {
            let manifest = AppManifest::read(folder).ok()??;
            let (name, version) = manifest.package_manager()?;
            let versions = version.and_then(|it| Range::parse(it.split('+').next()?).ok());
            Some(NamedManager { name: name.into(), versions })
        })
    }

    fn is(&self, manager: PackageManager) -> bool {
        self.name == manager.to_string()
    }
}

/// The nearest lockfile at or above `folder`.
pub fn governing_lockfile(folder: &Path) -> Result<LockfileLocation, UnresolvedReason> {
    let mut candidates = folder
        .ancestors()
        .map(lockfiles_in)
        .find(|candidates| !candidates.is_empty())
        .ok_or(UnresolvedReason::NoLockfile)?;
    if candidates.len() > 1
        && let Some(named) = NamedManager::of(&candidates[0].root)
        && candidates.iter().any(|found| named.is(found.manager))
    {
        candidates.retain(|found| named.is(found.manager));
    }
    // Up to version 11 npm prefers a shrinkwrap, and from 12 it ignores one.
    if let Some(shrinkwrap) = candidates.iter().find(|found| found.file == SHRINKWRAP)
        && let Some(ignores_it) = shrinkwrap.is_at_least(12)
    {
        candidates.retain(|found| (found.file == SHRINKWRAP) != ignores_it);
    }
    match candidates.as_slice() {
        [] => Err(UnresolvedReason::IgnoredShrinkwrap),
        [only] if only.file == BINARY_LOCKFILE => Err(UnresolvedReason::BinaryLockfile),
        [only] => Ok(only.clone()),
        several => Err(UnresolvedReason::Ambiguous(several.iter().map(|it| it.file).collect())),
    }
}

/// The nearest folder above `folder` that has a `package.json`, within the same repository.
pub fn enclosing_package(folder: &Path) -> Option<&Path> {
    let within = folder.ancestors().take_while(|folder| !folder.join(".git").exists());
    within.filter_map(Path::parent).find(|above| above.join("package.json").exists())
}

fn lockfiles_in(folder: &Path) -> Vec<LockfileLocation> {
    let exists = |file: &str| folder.join(file).exists();
    let found = LOCKFILES.into_iter().filter(|(_, file)| exists(file));
    let found = found.filter(|(_, file)| *file != BINARY_LOCKFILE || !exists("bun.lock"));
    found.map(|(manager, file)| LockfileLocation { manager, root: folder.into(), file }).collect()
}
