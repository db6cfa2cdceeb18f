//! The registry file: every library's bytecode, behind one digest.
//!
//! The file is `MAGIC`, a line that names the engine, its own length as a little-endian `u64`,
//! and then the postcard encoding of a list of `Record`.

use std::borrow::Cow;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::protocol::LibraryInfo;
use crate::{ENGINE, Grants};

const MAGIC: &[u8] = b"cargo-vendored registry 1\n";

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

#[derive(Serialize, Deserialize)]
struct Record<'a> {
    info: LibraryInfo,
    version: &'a str,
    #[serde(with = "serde_bytes")]
    bytecode: &'a [u8],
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
        "registry.bin is stale or was altered: its SHA-256 is {found}, not {expected}; {REBUILD}"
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
        let (engine, body) = split(&bytes).ok_or(RegistryError::Damaged)?;
        if engine != ENGINE.as_bytes() {
            return Err(RegistryError::Engine { found: String::from_utf8_lossy(engine).into() });
        }
        let found = hex::encode(Sha256::digest(&bytes));
        if !found.eq_ignore_ascii_case(sha256) {
            return Err(RegistryError::Digest { expected: sha256.into(), found });
        }
        let records: Vec<Record> =
            postcard::from_bytes(body).map_err(|_| RegistryError::Damaged)?;
        let entry = |Record { info, version, bytecode }| {
            let start = bytecode.as_ptr().addr() - bytes.as_ptr().addr();
            Entry { info, version: version.into(), bytecode: start..start + bytecode.len() }
        };
        let entries = records.into_iter().map(entry).collect();
        Ok(Self(Arc::new(Verified { bytes, entries })))
    }

    /// The bytes of a registry file. The order of `libraries` does not matter.
    pub fn encode(libraries: &[Library]) -> Vec<u8> {
        let mut records: Vec<_> = libraries.iter().map(Library::record).collect();
        records.sort_by(|a, b| a.info.name.cmp(&b.info.name));
        let header = [MAGIC, ENGINE.as_bytes(), b"\n", &[0; 8]].concat();
        let length_field = header.len() - 8..header.len();
        let mut bytes = postcard::to_extend(&records, header).expect("records are plain data");
        let length = bytes.len() as u64;
        bytes[length_field].copy_from_slice(&length.to_le_bytes());
        bytes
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
        let (mut reached, mut rest): (Vec<_>, Vec<_>) =
            (self.0.entries.iter().map(|entry| &entry.info)).partition(|info| {
                info.modules.iter().any(|module| grants.modules.contains(module))
            });
        let mut next = 0;
        while let Some(&library) = reached.get(next) {
            reached.extend(rest.extract_if(.., |other| library.peers.contains(&other.name)));
            next += 1;
        }
        reached.into_iter().cloned().collect()
    }

    pub(crate) fn bytes(&self) -> &[u8] {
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

impl Library {
    fn record(&self) -> Record<'_> {
        let (name, modules, peers) = (self.name.clone(), self.modules.clone(), self.peers.clone());
        let info = LibraryInfo { name, modules, peers, dynamic_code: self.dynamic_code };
        Record { info, version: &self.version, bytecode: &self.bytecode }
    }
}

/// The engine's name and the records, if the file is whole.
fn split(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let rest = bytes.strip_prefix(MAGIC)?;
    let line_end = rest.iter().take(256).position(|&byte| byte == b'\n')?;
    let (length, body) = rest[line_end + 1..].split_first_chunk()?;
    (u64::from_le_bytes(*length) == bytes.len() as u64).then_some((&rest[..line_end], body))
}
