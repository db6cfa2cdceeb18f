//! Reads a project's registry against its lock. It can leave libraries unread, for a process too
//! short-lived to hash them all.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::error::RegistryError;
use crate::format::{self, Header, IndexEntry, MAX_HEADER};
use crate::library::reachable;
use crate::lock::Lock;
use crate::project::REGISTRY_PATH;

/// The records that `modules` reach, or else all of them, and their bytecode, end to end.
///
/// The lock vouches for the index, and the index for each library's bytecode.
pub(crate) fn read(
    root: &Path,
    modules: Option<&BTreeSet<String>>,
) -> Result<(Vec<IndexEntry>, Vec<u8>), RegistryError> {
    let (lock, path) = (Lock::read(root)?, root.join(REGISTRY_PATH));
    let unreadable = |source| RegistryError::Read { path: path.clone(), source };
    let file = File::open(&path).map_err(unreadable)?;
    let file_length = file.metadata().map_err(unreadable)?.len();
    let append = |to: &mut Vec<u8>, offset, length| {
        append_from(&file, offset, length, to).map_err(unreadable)
    };

    let mut head = Vec::new();
    append(&mut head, 0, file_length.min(MAX_HEADER as u64) as usize)?;
    let header = Header::read(&head, file_length).map_err(stale_if_of_another_engine)?;
    head.clear();
    append(&mut head, 0, header.index_end)?;
    let (mut records, mut offset) = header.index(&head)?;
    lock.check(&records)?;
    // This leaves no spare byte in the index, and holds its lengths to the file's.
    if format::encode_head(&records).as_ref() != Some(&head) {
        return Err(RegistryError::Damaged);
    }

    let wanted = modules.map(|modules| {
        let reached = reachable(records.iter().map(|record| &record.outline), modules);
        BTreeSet::from_iter(reached.into_iter().map(|library| library.name.clone()))
    });
    let is_wanted = |record: &IndexEntry| {
        wanted.as_ref().is_none_or(|wanted| wanted.contains(&record.outline.name))
    };
    let lengths = records.iter().filter(|it| is_wanted(it)).map(|it| it.bytecode_length);
    let mut bytecode = Vec::with_capacity(lengths.sum());
    for record in &records {
        if is_wanted(record) {
            let start = bytecode.len();
            append(&mut bytecode, offset, record.bytecode_length)?;
            if Sha256::digest(&bytecode[start..])[..] != record.bytecode_sha256 {
                return Err(RegistryError::Damaged);
            }
        }
        offset += record.bytecode_length;
    }
    records.retain(is_wanted);
    Ok((records, bytecode))
}

/// The lock has this runtime's engine, so it is the file that is behind.
fn stale_if_of_another_engine(error: RegistryError) -> RegistryError {
    let RegistryError::Engine { found } = error else { return error };
    RegistryError::Stale { cause: format!("its engine {found:?} is not the one in the lock") }
}

fn append_from(mut file: &File, offset: usize, length: usize, to: &mut Vec<u8>) -> io::Result<()> {
    let start = to.len();
    to.resize(start + length, 0);
    file.seek(SeekFrom::Start(offset as u64))?;
    file.read_exact(&mut to[start..])
}
