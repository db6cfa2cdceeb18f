//! Which lockfile governs a folder.

use std::fmt;
use std::path::{Path, PathBuf};

use super::manifest::Manifest;
use super::unresolved::Reason;

const BINARY_LOCKFILE: &str = "bun.lockb";

/// Each manager's lockfiles, the one it prefers first.
const LOCKFILES: [(Manager, &[&str]); 4] = [
    (Manager::Npm, &["npm-shrinkwrap.json", "package-lock.json"]),
    (Manager::Pnpm, &["pnpm-lock.yaml"]),
    (Manager::Yarn, &["yarn.lock"]),
    (Manager::Bun, &["bun.lock", BINARY_LOCKFILE]),
];

/// A package manager, and so a kind of lockfile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manager {
    /// `package-lock.json` and `npm-shrinkwrap.json`.
    Npm,
    /// `pnpm-lock.yaml`.
    Pnpm,
    /// `yarn.lock`, classic and berry.
    Yarn,
    /// `bun.lock`.
    Bun,
}

impl fmt::Display for Manager {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Manager::Npm => "npm",
            Manager::Pnpm => "pnpm",
            Manager::Yarn => "yarn",
            Manager::Bun => "bun",
        })
    }
}

/// A lockfile on disk.
#[derive(Clone, Debug)]
pub struct Found {
    pub manager: Manager,
    pub root: PathBuf,
    pub file: &'static str,
}

impl Found {
    pub fn path(&self) -> PathBuf {
        self.root.join(self.file)
    }
}

/// The nearest lockfile at or above `folder`.
pub fn governing_lockfile(folder: &Path) -> Result<Found, Reason> {
    let candidates = folder
        .ancestors()
        .map(lockfiles_in)
        .find(|candidates| !candidates.is_empty())
        .ok_or(Reason::NoLockfile)?;
    let found = match candidates.as_slice() {
        [only] => only,
        several => chosen(several)
            .ok_or_else(|| Reason::Ambiguous(several.iter().map(|found| found.file).collect()))?,
    };
    if found.file == BINARY_LOCKFILE { Err(Reason::BinaryLockfile) } else { Ok(found.clone()) }
}

fn lockfiles_in(folder: &Path) -> Vec<Found> {
    let preferred = |&(manager, files): &(Manager, &[&'static str])| {
        let file = files.iter().find(|file| folder.join(file).exists())?;
        Some(Found { manager, root: folder.into(), file })
    };
    LOCKFILES.iter().filter_map(preferred).collect()
}

/// The lockfile of the manager that the nearest `packageManager` names, as Corepack finds it.
fn chosen(candidates: &[Found]) -> Option<&Found> {
    let named = candidates.first()?.root.ancestors().find_map(|folder| {
        let manifest = Manifest::read(folder).ok()??;
        manifest.package_manager().map(|(name, _)| name.to_owned())
    })?;
    candidates.iter().find(|found| found.manager.to_string() == named)
}
