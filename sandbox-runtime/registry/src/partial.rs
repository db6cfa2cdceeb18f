//! Reads only some libraries of a registry, for a process too short-lived to hash them all.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::error::{RegistryError, compare_digests};
use crate::format::{Header, IndexEntry, MAX_HEADER};
use crate::library::reachable;
use crate::project::Digests;

/// The records that `modules` reach, and their bytecode, end to end.
///
/// The lock's digest vouches for the index, and the index for each library's bytecode.
pub(crate) fn read(
    path: &Path,
    digests: &Digests,
    modules: &BTreeSet<String>,
) -> Result<(Vec<IndexEntry>, Vec<u8>), RegistryError> {
    let unreadable = |source| RegistryError::Read { path: path.into(), source };
    let file = File::open(path).map_err(unreadable)?;
    let file_length = file.metadata().map_err(unreadable)?.len();
    let read = |offset, length| read_at(&file, offset, length).map_err(unreadable);
    let header = Header::read(&read(0, file_length.min(MAX_HEADER as u64) as usize)?, file_length)?;
    let start = read(0, header.index_end)?;
    compare_digests(&digests.index_sha256, header.index_sha256(&start, &digests.sha256))?;

    let (records, mut offset) = header.index(&start)?;
    let wanted = reachable(records.iter().map(|record| &record.outline), modules);
    let wanted: BTreeSet<_> = wanted.into_iter().map(|library| library.name.clone()).collect();
    let (mut kept, mut bytecode) = (Vec::new(), Vec::new());
    for record in records {
        let end = offset.checked_add(record.bytecode_length);
        let end = end.filter(|&end| end as u64 <= file_length).ok_or(RegistryError::Damaged)?;
        if wanted.contains(&record.outline.name) {
            let bytes = read(offset, record.bytecode_length)?;
            if Sha256::digest(&bytes)[..] != record.bytecode_sha256 {
                return Err(RegistryError::Damaged);
            }
            bytecode.extend(bytes);
            kept.push(record);
        }
        offset = end;
    }
    Ok((kept, bytecode))
}

fn read_at(mut file: &File, offset: usize, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    file.seek(SeekFrom::Start(offset as u64))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}
