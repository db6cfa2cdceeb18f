//! The registry: every library's bytecode, checked before the engine sees a byte.

mod format;
mod partial;
mod project;

use std::borrow::Cow;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use sha2::{Digest, Sha256};

use self::format::{Header, Record};
pub use self::project::{embed_registry, find_project};
use crate::protocol::LibraryInfo;
use crate::{ENGINE, Grants};

/// Bytecode whose engine and digest were checked. Cheap to clone.
///
/// QuickJS trusts bytecode blindly, so the digest must come from a place that is trusted as much
/// as the program: the committed lock, or the program itself.
#[derive(Clone, Default)]
pub struct Registry(Arc<Verified>);

#[derive(Default)]
struct Verified {
    bytes: Cow<'static, [u8]>,
    entries: Vec<Entry>,
}

struct Entry {
    info: LibraryInfo,
    version: String,
    bytecode: Range<usize>,
}

/// One library of a registry.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Library {
    /// The package's name.
    pub name: String,
    /// The pinned version.
    pub version: String,
    /// The specifiers that plugins may be granted.
    pub modules: Vec<String>,
    /// The other libraries that it imports.
    pub peers: Vec<String>,
    /// Whether it may use `eval` and the `Function` constructors.
    pub dynamic_code: bool,
    /// What [`compile`](crate::compile) made of its bundle.
    pub bytecode: Vec<u8>,
}

/// What the lock records of a registry file, in hex.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Digests {
    /// Of the whole file.
    pub sha256: String,
    /// Of the file up to the end of its index, followed by `sha256`.
    pub index_sha256: String,
}

/// Why a registry was refused. Each text ends with the cure.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum RegistryError {
    #[error("cannot read {}: {source}; {REBUILD}", path.display())]
    Read { path: PathBuf, source: std::io::Error },
    #[error("cannot take the registry's digest from {}: {cause}; run `cargo vendored regen`", path.display())]
    Lock { path: PathBuf, cause: String },
    #[error("registry.bin is truncated or damaged; {REBUILD}")]
    Damaged,
    #[error(
        "registry.bin is stale or was altered: its digest is {found}, not {expected}; {REBUILD}"
    )]
    Digest { expected: String, found: String },
    #[error(
        "registry.bin was compiled for the engine {found:?}, but this runtime has {ENGINE:?}; install \
         cargo-vendored {} and run `cargo vendored regen --update-engine`, or else change the \
         vendored-sandbox-runtime dependency to the version of the cargo-vendored that built it",
        crate::protocol::VERSION
    )]
    Engine { found: String },
}

const REBUILD: &str =
    "run `cargo vendored regen --locked` (or `cargo xtask vendored regen --locked`) to rebuild it";

impl Registry {
    /// Reads a registry file that must have this SHA-256, given in hex.
    pub fn open(path: impl AsRef<Path>, sha256: &str) -> Result<Self, RegistryError> {
        let path = path.as_ref();
        let bytes = std::fs::read(path)
            .map_err(|source| RegistryError::Read { path: path.into(), source })?;
        Self::from_bytes(bytes, sha256)
    }

    /// Checks the bytes of a registry file against this SHA-256, given in hex.
    pub fn from_bytes(
        bytes: impl Into<Cow<'static, [u8]>>,
        sha256: &str,
    ) -> Result<Self, RegistryError> {
        let bytes = bytes.into();
        let header = Header::read(&bytes, bytes.len() as u64)?;
        compare(sha256, hex::encode(Sha256::digest(&bytes)))?;
        let (records, start) = header.index(&bytes)?;
        Self::assemble(bytes, records, start)
    }

    /// The records' bytecode lies in `bytes`, end to end, from `start`.
    fn assemble(
        bytes: Cow<'static, [u8]>,
        records: Vec<Record>,
        mut start: usize,
    ) -> Result<Self, RegistryError> {
        let entry = |Record { info, version, length, .. }| {
            let bytecode = start..start.checked_add(length).filter(|&end| end <= bytes.len())?;
            start = bytecode.end;
            Some(Entry { info, version, bytecode })
        };
        let entries =
            records.into_iter().map(entry).collect::<Option<_>>().ok_or(RegistryError::Damaged)?;
        Ok(Self(Arc::new(Verified { bytes, entries })))
    }

    /// The bytes of a registry file. The order of `libraries` does not matter.
    pub fn encode(libraries: &[Library]) -> Vec<u8> {
        format::encode(libraries)
    }

    /// The digests of what [`encode`](Self::encode) gave.
    pub fn digests(file: &[u8]) -> Result<Digests, RegistryError> {
        let sha256 = hex::encode(Sha256::digest(file));
        let index_sha256 = Header::read(file, file.len() as u64)?.index_sha256(file, &sha256);
        Ok(Digests { sha256, index_sha256 })
    }

    /// A copy of each library, by name.
    pub fn libraries(&self) -> Vec<Library> {
        let library = |entry: &Entry| {
            let LibraryInfo { name, modules, peers, dynamic_code } = entry.info.clone();
            let bytecode = self.0.bytes[entry.bytecode.clone()].to_vec();
            Library { name, version: entry.version.clone(), modules, peers, dynamic_code, bytecode }
        };
        self.0.entries.iter().map(library).collect()
    }

    /// Every specifier that a plugin can be granted from this registry.
    pub fn modules(&self) -> impl Iterator<Item = &str> {
        self.0.entries.iter().flat_map(|entry| &entry.info.modules).map(String::as_str)
    }

    /// The libraries that `grants` name, and their peers.
    pub(crate) fn reachable(&self, grants: &Grants) -> Vec<LibraryInfo> {
        reachable(self.0.entries.iter().map(|entry| &entry.info), grants)
    }

    fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    pub(crate) fn bytecode(&self, library: &str) -> Option<&[u8]> {
        let entry = self.0.entries.iter().find(|entry| entry.info.name == library)?;
        Some(&self.0.bytes[entry.bytecode.clone()])
    }
}

impl std::fmt::Debug for Registry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_map()
            .entries(self.0.entries.iter().map(|entry| (&entry.info.name, &entry.version)))
            .finish()
    }
}

fn reachable<'a>(
    libraries: impl Iterator<Item = &'a LibraryInfo>,
    grants: &Grants,
) -> Vec<LibraryInfo> {
    let (mut reached, mut rest): (Vec<_>, Vec<_>) = libraries
        .partition(|info| info.modules.iter().any(|module| grants.modules.contains(module)));
    let mut next = 0;
    while let Some(&library) = reached.get(next) {
        reached.extend(rest.extract_if(.., |other| library.peers.contains(&other.name)));
        next += 1;
    }
    reached.into_iter().cloned().collect()
}

fn compare(expected: &str, found: String) -> Result<(), RegistryError> {
    if found.eq_ignore_ascii_case(expected) {
        Ok(())
    } else {
        Err(RegistryError::Digest { expected: expected.into(), found })
    }
}
