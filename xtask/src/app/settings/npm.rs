//! npm's settings.

use std::path::Path;

use super::install::{Linker, ManagerSettings};
use super::values::{NPMRC, one_of, read_npmrc};
use crate::app::file::FileError;
use crate::app::manifest::AppManifest;
use crate::app::overrides::Overrides;
use crate::app::unresolved::UnresolvedReason;
use crate::model::syntax::SyntaxNode;

pub fn read(folder: &Path, root: &AppManifest) -> Result<ManagerSettings, UnresolvedReason> {
    let linker =
        install_strategy(&read_npmrc(folder)?).map_err(UnresolvedReason::in_file(NPMRC))?;
    Ok(ManagerSettings {
        linker: linker.unwrap_or_default(),
        overrides: Overrides::nested(root.get("overrides"), root),
        ..ManagerSettings::default()
    })
}

/// The lockfile shows where each strategy puts a package, but for `linked`, which locks the
/// hoisted tree and installs another.
pub fn install_strategy(npmrc: &SyntaxNode) -> Result<Option<Linker>, FileError> {
    let strategy = one_of(npmrc, "install-strategy", &["hoisted", "nested", "shallow", "linked"])?;
    Ok(strategy.map(|it| if it == "linked" { Linker::Isolated } else { Linker::Hoisted }))
}
