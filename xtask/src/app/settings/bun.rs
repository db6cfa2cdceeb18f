//! Bun's settings: `bunfig.toml` over `.npmrc`.

use std::path::Path;

use super::install::{Linker, ManagerSettings, catalogs};
use super::npm::install_strategy;
use super::values::{self, NPMRC, one_of, patterns, read_npmrc};
use crate::app::file::FileError;
use crate::app::lockfile::LockedFolders;
use crate::app::manifest::AppManifest;
use crate::app::overrides::Overrides;
use crate::app::unresolved::UnresolvedReason;
use crate::model::syntax::{Syntax, SyntaxNode};

const BUNFIG: &str = "bunfig.toml";

/// The linker and the public hoisting patterns, where a file sets them.
type BunLayout = (Option<Linker>, Option<Vec<String>>);

pub fn read(
    folder: &Path,
    root: &AppManifest,
    locked: &LockedFolders,
) -> Result<ManagerSettings, UnresolvedReason> {
    let bunfig = values::read(folder, BUNFIG, Syntax::Toml)?;
    let own = in_bunfig(bunfig.get("install")).map_err(UnresolvedReason::in_file(BUNFIG))?;
    let shared = in_npmrc(&read_npmrc(folder)?).map_err(UnresolvedReason::in_file(NPMRC))?;
    let default = if locked.isolated_by_default { Linker::Isolated } else { Linker::Hoisted };
    let overrides = match root.get("overrides") {
        SyntaxNode::Null => Overrides::of_bun_resolutions(root.get("resolutions"), root),
        overrides => Overrides::nested(overrides, root),
    };
    let mut settings = ManagerSettings {
        linker: own.0.or(shared.0).unwrap_or(default),
        overrides,
        public_hoist: own.1.or(shared.1).unwrap_or_default(),
        ..ManagerSettings::default()
    };
    for holder in [root.tree(), root.get("workspaces")] {
        let found = catalogs(holder.get("catalog"), holder.get("catalogs"));
        settings.catalogs.extend(found.map_err(UnresolvedReason::in_file("package.json"))?);
    }
    Ok(settings)
}

fn in_bunfig(install: &SyntaxNode) -> Result<BunLayout, FileError> {
    let linker = one_of(install, "linker", &["hoisted", "isolated"])?.map(linker);
    Ok((linker, patterns(install, "publicHoistPattern")?))
}

fn in_npmrc(npmrc: &SyntaxNode) -> Result<BunLayout, FileError> {
    let named = one_of(npmrc, "node-linker", &["hoisted", "node-modules", "isolated", "pnpm"])?;
    Ok((named.map(linker).or(install_strategy(npmrc)?), patterns(npmrc, "public-hoist-pattern")?))
}

fn linker(name: &str) -> Linker {
    if matches!(name, "isolated" | "pnpm") { Linker::Isolated } else { Linker::Hoisted }
}
