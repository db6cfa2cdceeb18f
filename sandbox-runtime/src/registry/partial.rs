//! Opens only some libraries of a registry, for a process too short-lived to hash them all.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek};
use std::path::Path;

use sha2::{Digest, Sha256};

use super::format::{Header, MAX_HEADER};
use super::{Digests, Registry, RegistryError, reachable};
use crate::Grants;

pub(super) fn open(
    path: &Path,
    digests: &Digests,
    grants: &Grants,
) -> Result<Registry, RegistryError> {
    let unreadable = |source| RegistryError::Read { path: path.into(), source };
    let mut file = BufReader::with_capacity(64 << 10, File::open(path).map_err(unreadable)?);
    let length = file.get_ref().metadata().map_err(unreadable)?.len();
    let read = |file: &mut BufReader<File>, length: usize| {
        let mut bytes = vec![0; length];
        file.read_exact(&mut bytes).map(|()| bytes).map_err(unreadable)
    };
    let header = Header::read(&read(&mut file, length.min(MAX_HEADER as u64) as usize)?, length)?;
    file.rewind().map_err(unreadable)?;
    let start = read(&mut file, header.index_end)?;
    super::compare(&digests.index_sha256, header.index_sha256(&start, &digests.sha256))?;

    let (records, _) = header.index(&start)?;
    let wanted = reachable(records.iter().map(|record| &record.info), grants);
    let (mut kept, mut bytecode) = (Vec::new(), Vec::new());
    for record in records {
        let is_sound = if wanted.iter().any(|info| info.name == record.info.name) {
            let bytes = read(&mut file, record.length)?;
            let is_sound = Sha256::digest(&bytes)[..] == record.sha256;
            bytecode.extend(bytes);
            kept.push(record);
            is_sound
        } else {
            // This bytecode never runs, so a quick sum is enough to tell that the file is damaged.
            crc32((&mut file).take(record.length as u64)).map_err(unreadable)? == record.crc32
        };
        if !is_sound {
            return Err(RegistryError::Damaged);
        }
    }
    Registry::assemble(bytecode.into(), kept, 0)
}

fn crc32(mut bytes: impl BufRead) -> std::io::Result<u32> {
    let mut sum = crc32fast::Hasher::new();
    loop {
        let chunk = bytes.fill_buf()?;
        let length = chunk.len();
        if length == 0 {
            return Ok(sum.finalize());
        }
        sum.update(chunk);
        bytes.consume(length);
    }
}
