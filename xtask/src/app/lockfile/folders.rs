//! What npm, pnpm and bun record: the packages that each folder gets.

use std::collections::{HashMap, HashSet};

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
    /// The packages below another package, under the keys that npm or bun gives them.
    pub nested: HashMap<String, Installed>,
    /// Those of the keys whose packages come inside another's tarball.
    pub shipped: HashSet<String>,
    /// The `patchedDependencies` that pnpm or bun applied.
    pub patch_selectors: SyntaxNode,
    /// The name of each folder that npm patched, what it holds, and the patch's path.
    pub patched_folders: Vec<(String, Installed, String)>,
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
