//! A plugin as it was on disk at one moment: its manifest and its source files.

mod files;
mod manifest;
mod paths;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

#[cfg(feature = "watch")]
pub(crate) use self::files::{folders_in, is_hidden, is_source};
use self::manifest::Manifest;
pub(crate) use self::paths::{find_file, join};
use crate::Grants;

/// One version of a plugin. It never changes, and is cheap to clone.
///
/// Load a plugin once and keep it: workers are warm for a `Plugin` and its clones.
#[derive(Clone)]
pub struct Plugin {
    id: Arc<str>,
    first_party: bool,
    pub(crate) source: Arc<Source>,
}

pub(crate) struct Source {
    manifest: Manifest,
    pub(crate) main: String,
    pub(crate) files: BTreeMap<String, String>,
    /// Whether the host has had its one notice about a missing permissions block.
    pub(crate) noticed: AtomicBool,
    pub(crate) failed_discovery: AtomicBool,
    pub(crate) tag_names: OnceLock<BTreeSet<String>>,
}

/// Why a folder could not be loaded as a plugin.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum PluginError {
    #[error("cannot read {}: {source}", path.display())]
    Read { path: PathBuf, source: std::io::Error },
    #[error("{} has no package.json; a plugin is a folder with one", folder.display())]
    NoManifest { folder: PathBuf },
    #[error("{} is not a valid package.json: {cause}", path.display())]
    Manifest { path: PathBuf, cause: String },
    #[error("the main file {main:?} is not in {}; set \"main\" in package.json to a file inside that folder", folder.display())]
    NoMain { folder: PathBuf, main: String },
    #[error("{} is past the limit of {limit} for a plugin; move what it does not need into a dot-folder", folder.display())]
    TooLarge { folder: PathBuf, limit: String },
}

impl Plugin {
    /// Reads a plugin's folder. Its identity is the folder's real path.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self, PluginError> {
        let given = folder.as_ref();
        let folder = given
            .canonicalize()
            .map_err(|source| PluginError::Read { path: given.into(), source })?;
        let path = folder.join("package.json");
        if !path.is_file() {
            return Err(PluginError::NoManifest { folder });
        }
        let files = files::read(&folder)?;
        let text = files
            .get("package.json")
            .ok_or_else(|| PluginError::NoManifest { folder: folder.clone() })?;
        let manifest =
            Manifest::parse(text).map_err(|cause| PluginError::Manifest { path, cause })?;
        let Some(main) = join("", &manifest.main).and_then(|path| find_file(&files, &path)) else {
            return Err(PluginError::NoMain { folder, main: manifest.main });
        };
        // Escaped, since two folders whose names are not UTF-8 must not share a store.
        let id = folder.to_str().map_or_else(|| format!("{folder:?}"), str::to_owned);
        Ok(Self::new(&id, manifest, main, files))
    }

    /// One script that the host wrote or trusts, such as a regression suite.
    pub(crate) fn script(file: &str, source: &str, grants: Grants) -> Self {
        let files = [(file.to_owned(), source.trim_start_matches('\u{feff}').to_owned())].into();
        Self::new(
            file,
            Manifest { declared: Some(grants), ..Manifest::default() },
            file.into(),
            files,
        )
    }

    fn new(id: &str, manifest: Manifest, main: String, files: BTreeMap<String, String>) -> Self {
        let source = Source {
            manifest,
            main,
            files,
            noticed: false.into(),
            failed_discovery: false.into(),
            tag_names: OnceLock::new(),
        };
        Self { id: id.into(), first_party: false, source: Arc::new(source) }
    }

    /// Gives the plugin another identity, which names its store. Never take it from the plugin.
    #[must_use]
    pub fn with_id(self, id: &str) -> Self {
        Self { id: id.into(), ..self }
    }

    /// Marks the plugin as the host's own, which lets it declare `credentials`.
    #[must_use]
    pub fn first_party(self) -> Self {
        Self { first_party: true, ..self }
    }

    /// The identity that the host gave it.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The name that the plugin gives itself, for display only.
    pub fn name(&self) -> &str {
        &self.source.manifest.name
    }

    /// What is wrong with its permissions block.
    pub fn warnings(&self) -> &[String] {
        &self.source.manifest.warnings
    }

    /// The baseline and what its manifest adds. [`Sandbox::grants`](crate::Sandbox::grants) says
    /// what it gets.
    pub fn requested(&self) -> Grants {
        let mut grants = Grants::baseline();
        if let Some(declared) = &self.source.manifest.declared {
            grants.modules.extend(declared.modules.iter().cloned());
            grants.capabilities.extend(&declared.capabilities);
        }
        grants
    }

    pub(crate) fn is_first_party(&self) -> bool {
        self.first_party
    }

    pub(crate) fn declares_permissions(&self) -> bool {
        self.source.manifest.declared.is_some()
    }
}

impl std::fmt::Debug for Plugin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Plugin")
            .field("id", &self.id)
            .field("name", &self.name())
            .finish_non_exhaustive()
    }
}
