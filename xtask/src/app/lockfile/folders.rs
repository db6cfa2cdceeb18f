//! What npm, pnpm and bun record: the packages that each folder gets.

use std::collections::HashMap;

use crate::app::file::FileError;
use crate::app::manifest::DEV_LAST;
use crate::app::spec::Installed;
use crate::model::syntax::SyntaxNode;

/// The project's own folders by their path from the root, which is `""`.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct LockedFolders {
    pub folders: HashMap<String, LockedFolder>,
    /// The `lockfileVersion` of pnpm.
    pub version: String,
    /// The overrides that pnpm applied.
    pub overrides: SyntaxNode,
    /// Bun's `configVersion` made isolated installs the default of a workspace.
    pub isolated_by_default: bool,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct LockedFolder {
    /// The specs that its manifest had when the lockfile was written.
    pub recorded: HashMap<String, String>,
    /// What its own `node_modules` holds.
    pub installed: HashMap<String, Installed>,
}

impl LockedFolder {
    /// A folder that recorded the dependency sections of `entry`.
    pub fn recording(entry: &SyntaxNode) -> LockedFolder {
        let recorded = (DEV_LAST.iter())
            .flat_map(|section| entry.get(section).pairs())
            .map(|(name, spec)| (name.into(), spec.into()));
        LockedFolder { recorded: recorded.collect(), installed: HashMap::new() }
    }
}

pub fn lockfile_version(tree: &SyntaxNode) -> Result<&str, FileError> {
    let version = tree.get("lockfileVersion").text();
    version.ok_or_else(|| FileError::Malformed("it has no lockfileVersion".into()))
}
