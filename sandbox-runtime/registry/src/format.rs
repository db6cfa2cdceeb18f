//! The layout of `registry.bin`.
//!
//! `MAGIC`; a line that names the engine; where the index ends and where the file ends, each as a
//! little-endian `u64`; the index, a postcard list of `IndexEntry`; then each library's bytecode.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::engine::ENGINE;
use crate::error::RegistryError;
use crate::library::{Library, LibraryOutline};

const MAGIC: &[u8] = b"cargo-vendored registry 1\n";
/// No header is longer, whatever its engine.
pub(crate) const MAX_HEADER: usize = 512;

#[derive(Serialize, Deserialize)]
pub(crate) struct IndexEntry {
    pub(crate) outline: LibraryOutline,
    pub(crate) bytecode_length: usize,
    pub(crate) bytecode_sha256: [u8; 32],
}

pub(crate) fn encode(libraries: &[Library]) -> Vec<u8> {
    let mut libraries: Vec<_> = libraries.iter().collect();
    libraries.sort_by_key(|library| &library.name);
    let records: Vec<_> = libraries.iter().map(|library| record(library)).collect();
    let head = encode_head(&records).expect("the bytecode fits in memory");
    let bytecode = libraries.iter().map(|library| &library.bytecode[..]);
    [&head[..]].into_iter().chain(bytecode).collect::<Vec<_>>().concat()
}

/// The file up to the end of its index, or `None` if no file can have these lengths.
pub(crate) fn encode_head(records: &[IndexEntry]) -> Option<Vec<u8>> {
    let index = postcard::to_allocvec(records).expect("records are plain data");
    let start = [MAGIC, ENGINE.as_bytes(), b"\n"].concat();
    let index_end = start.len() + 2 * size_of::<u64>() + index.len();
    let end = records.iter().try_fold(index_end, |end, it| end.checked_add(it.bytecode_length))?;
    let ends = [index_end, end].map(|end| (end as u64).to_le_bytes());
    Some([&start, ends.as_flattened(), &index].concat())
}

fn record(library: &Library) -> IndexEntry {
    IndexEntry {
        outline: LibraryOutline::of(library),
        bytecode_length: library.bytecode.len(),
        bytecode_sha256: Sha256::digest(&library.bytecode).into(),
    }
}

/// The header of a file that is whole, and is for this engine.
pub(crate) struct Header {
    index_start: usize,
    pub(crate) index_end: usize,
}

impl Header {
    /// `start` is the file, or at least `MAX_HEADER` bytes of it.
    pub(crate) fn read(start: &[u8], file_length: u64) -> Result<Self, RegistryError> {
        let split = || {
            let rest = start.strip_prefix(MAGIC)?;
            let (engine, rest) =
                rest.split_at(rest.iter().take(256).position(|&byte| byte == b'\n')?);
            let (index_end, rest) = rest[1..].split_first_chunk()?;
            let (end, rest) = rest.split_first_chunk()?;
            let (index_end, end) = (u64::from_le_bytes(*index_end), u64::from_le_bytes(*end));
            let header = Self {
                index_start: start.len() - rest.len(),
                index_end: index_end.try_into().ok()?,
            };
            (end == file_length && (header.index_start as u64..=end).contains(&index_end))
                .then_some((engine, header))
        };
        let (engine, header) = split().ok_or(RegistryError::Damaged)?;
        if engine != ENGINE.as_bytes() {
            return Err(RegistryError::Engine { found: String::from_utf8_lossy(engine).into() });
        }
        Ok(header)
    }

    /// The records, and where the first one's bytecode starts.
    pub(crate) fn index(&self, file: &[u8]) -> Result<(Vec<IndexEntry>, usize), RegistryError> {
        let (records, rest) = postcard::take_from_bytes(&file[self.index_start..])
            .map_err(|_| RegistryError::Damaged)?;
        Ok((records, file.len() - rest.len()))
    }
}
