//! Builds tarballs, including those that no honest tool would.

use std::io::Write;

use flate2::{Compression, write::GzEncoder};
use tar::{EntryType, Header};

/// Writes paths exactly as given.
#[derive(Default, Clone)]
pub struct TarBuilder(Vec<u8>);

impl TarBuilder {
    pub fn file(self, path: &str, contents: impl AsRef<[u8]>) -> Self {
        self.entry(EntryType::Regular, path, 0o644, contents.as_ref())
    }

    pub fn link(self, kind: EntryType, path: &str, target: &str) -> Self {
        self.entry(EntryType::GNULongLink, "././@LongLink", 0, target.as_bytes()).entry(
            kind,
            path,
            0o777,
            &[],
        )
    }

    pub fn entry(self, kind: EntryType, path: &str, mode: u32, contents: &[u8]) -> Self {
        let mut builder = self.header(kind, path, mode, contents.len() as u64);
        builder.0.extend(contents);
        builder.0.resize(builder.0.len().next_multiple_of(512), 0);
        builder
    }

    /// A header alone, which may promise any size.
    pub fn header(mut self, kind: EntryType, path: &str, mode: u32, size: u64) -> Self {
        let mut header = Header::new_gnu();
        match header.as_old_mut().name.get_mut(..path.len()) {
            Some(name) => name.copy_from_slice(path.as_bytes()),
            None => self = self.entry(EntryType::GNULongName, "././@LongLink", 0, path.as_bytes()),
        }
        header.set_entry_type(kind);
        header.set_mode(mode);
        header.set_size(size);
        header.set_cksum();
        self.0.extend(header.as_bytes());
        self
    }

    /// The entries so far, uncompressed and without an end marker.
    pub fn into_tar(self) -> Vec<u8> {
        self.0
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.0.extend([0; 1024]);
        gzip(&self.0)
    }
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}
