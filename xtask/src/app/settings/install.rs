//! The settings that change what a folder gets, whichever manager they are of.

use std::collections::HashMap;

use crate::app::file::FileError;
use crate::app::overrides::Overrides;
use crate::app::spec::{catalog_name, matches_wildcards};
use crate::app::unresolved::UnresolvedReason;
use crate::model::syntax::SyntaxNode;

#[derive(Debug, Default)]
pub struct ManagerSettings {
    pub linker: Linker,
    /// pnpm's `nodeLinker`, if it puts a loader in place of Node's search through the folders.
    pub loader: Option<String>,
    pub overrides: Overrides,
    pub(super) catalogs: Catalogs,
    /// Patterns of the names that an isolated install puts at the root all the same.
    pub(super) public_hoist: Vec<String>,
    /// Whether the project gives such patterns itself.
    pub chooses_public_hoist: bool,
    /// Whether those patterns hold only for some of the versions that the manager may have.
    pub(super) is_public_hoist_unsure: bool,
}

/// Specs by catalog and package name.
type Catalogs = HashMap<(String, String), String>;

/// Which packages a folder can load without declaring them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Linker {
    /// Whatever was hoisted into it or above it.
    #[default]
    Hoisted,
    /// The same, but settings hold some packages back from the root.
    PartlyHoisted,
    /// What the folders above it declare.
    Isolated,
    /// None: yarn's Plug'n'Play.
    Strict,
}

impl Linker {
    pub fn hoists(self) -> bool {
        matches!(self, Linker::Hoisted | Linker::PartlyHoisted)
    }
}

impl ManagerSettings {
    /// `spec` itself, or the entry of the catalog that it names.
    pub fn through_catalog<'a>(
        &'a self,
        name: &str,
        spec: &'a str,
    ) -> Result<&'a str, UnresolvedReason> {
        let Some(catalog) = catalog_name(spec) else { return Ok(spec) };
        let entry = self.catalogs.get(&(catalog.into(), name.into()));
        entry.map(String::as_str).ok_or_else(|| UnresolvedReason::NotInCatalog(spec.into()))
    }

    /// Whether an isolated install puts `name` at the root though nothing there declares it.
    pub fn hoists_publicly(&self, name: &str) -> Result<bool, UnresolvedReason> {
        let patterns = &self.public_hoist;
        let deciding =
            patterns.iter().rfind(|it| matches_wildcards(it.trim_start_matches('!'), name));
        match deciding {
            Some(_) if self.is_public_hoist_unsure => Err(UnresolvedReason::HoistingUnknown),
            Some(pattern) => Ok(!pattern.starts_with('!')),
            // Patterns that only exclude let every other name through.
            None => Ok(!patterns.is_empty() && patterns.iter().all(|it| it.starts_with('!'))),
        }
    }
}

/// The default catalog and the named ones.
pub(super) fn catalogs(default: &SyntaxNode, named: &SyntaxNode) -> Result<Catalogs, FileError> {
    let unknown = |key: &str| FileError::UnknownSetting(key.into());
    let is_table = |node: &SyntaxNode| node.is_map() || node.is_null();
    if !is_table(named) {
        return Err(unknown("catalogs"));
    }
    let named = named.entries().iter().map(|(name, it)| ("catalogs", name.as_str(), it));
    let mut specs = Catalogs::new();
    for (key, catalog, entries) in named.chain([("catalog", "default", default)]) {
        if !is_table(entries) || entries.pairs().count() != entries.entries().len() {
            return Err(unknown(key));
        }
        specs.extend(entries.pairs().map(|(name, it)| ((catalog.into(), name.into()), it.into())));
    }
    Ok(specs)
}
