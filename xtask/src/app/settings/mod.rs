//! The package manager's settings that change what a folder gets.
//!
//! Only the project's own files count, so that every machine gives the same answer.

mod bun;
mod install;
mod npm;
mod pnpm;
mod values;
mod yarn;

pub use install::{Linker, ManagerSettings};

use super::discover::LockfileLocation;
use super::lockfile::LockfileLayout;
use super::manager::PackageManager;
use super::manifest::AppManifest;
use super::unresolved::UnresolvedReason;

pub fn read(
    found: &LockfileLocation,
    layout: &LockfileLayout,
    root: &AppManifest,
    app: &AppManifest,
) -> Result<ManagerSettings, UnresolvedReason> {
    let folder = &found.root;
    match (layout, found.manager) {
        (LockfileLayout::Graph(graph), _) if graph.is_berry => yarn::berry(folder, root, app),
        (LockfileLayout::Graph(_), _) => Ok(yarn::classic(root, app)),
        (LockfileLayout::Folders(locked), PackageManager::Pnpm) => pnpm::read(found, locked),
        (LockfileLayout::Folders(locked), PackageManager::Bun) => bun::read(folder, root, locked),
        (LockfileLayout::Folders(_), PackageManager::Npm | PackageManager::Yarn) => {
            npm::read(folder, root)
        }
    }
}
