//! Reads each lockfile format into one of two layouts. Nothing here touches the disk.
//!
//! A new format gets a reader beside these, and an arm in [`Lockfile::parse`]. A new package
//! manager also needs its file names in `manager.rs`.

mod bun;
mod folders;
mod npm;
mod pnpm;
mod pnpm_graph;
mod releases;
mod yarn;

pub use folders::{LockedFolder, LockedFolders};
pub use pnpm_graph::PnpmGraph;
pub use yarn::YarnGraph;

use super::file::FileError;
use super::manager::PackageManager;
use crate::model::app_release::AppRelease;
use crate::model::syntax::{self, Syntax};
use releases::AppReleases;

/// A parsed lockfile of any kind.
#[derive(Debug, PartialEq, Eq)]
pub struct Lockfile {
    pub(super) layout: LockfileLayout,
    pub(super) releases: AppReleases,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum LockfileLayout {
    /// npm, pnpm and bun record what each folder gets.
    Folders(LockedFolders),
    /// Yarn records what each spec gets, and leaves the folders to the install.
    Graph(YarnGraph),
}

impl Lockfile {
    /// Parses the text of a lockfile that `manager` wrote.
    pub fn parse(manager: PackageManager, text: &str) -> Result<Lockfile, FileError> {
        let syntax = match manager {
            PackageManager::Npm => Syntax::Json,
            PackageManager::Bun => Syntax::Jsonc,
            PackageManager::Yarn if !yarn::is_berry(text) => Syntax::YarnClassic,
            PackageManager::Pnpm | PackageManager::Yarn => Syntax::Yaml,
        };
        if syntax == Syntax::YarnClassic {
            yarn::check_classic_version(text)?;
        }
        let text =
            if manager == PackageManager::Pnpm { pnpm::without_snapshots(text) } else { text };
        let tree = syntax::parse(syntax, text)?;
        let mut releases = AppReleases::default();
        let layout = match manager {
            PackageManager::Npm => LockfileLayout::Folders(npm::read(&tree, &mut releases)?),
            PackageManager::Pnpm => LockfileLayout::Folders(pnpm::read(tree, &mut releases)?),
            PackageManager::Bun => LockfileLayout::Folders(bun::read(&tree, &mut releases)?),
            PackageManager::Yarn => LockfileLayout::Graph(yarn::read(tree, syntax, &mut releases)?),
        };
        releases.merge_copies();
        Ok(Lockfile { layout, releases })
    }

    /// Every registry release of the package `name`, lowest first.
    pub fn locked(&self, name: &str) -> &[AppRelease] {
        self.releases.of(name)
    }
}
