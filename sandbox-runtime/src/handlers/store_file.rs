//! A plugin's store on disk: a log of JSON lines, so that a write costs only its own size.
//!
//! The first line is a `Header`. Each later one is `[key, value]`, with null for a removal. A last
//! line without its newline is what a crash left, and was never acknowledged.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Seek, SeekFrom, Write};
use std::os::unix::fs::{DirBuilderExt, FileExt};
use std::path::PathBuf;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

const FORMAT: u32 = 1;
/// What an item costs besides its key and value.
const ITEM_OVERHEAD: usize = 32;
const SMALL_LOG: u64 = 64 << 10;

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    plugin: String,
    /// New at each rewrite, which tells other processes to read from the start.
    generation: u64,
}

/// The part of the log that this process has read.
pub(super) struct StoreFile {
    stem: PathBuf,
    plugin: String,
    generation: Option<u64>,
    read_to: u64,
    /// The log's length when it was last rewritten or first read.
    compact_length: u64,
    items: IndexMap<String, String>,
    size: usize,
}

/// A store that is up to date, and that no other process can change meanwhile.
pub(super) struct Store<'a> {
    file: &'a mut StoreFile,
    _lock: File,
}

impl StoreFile {
    pub(super) fn new(stem: PathBuf, plugin: &str) -> Self {
        Self {
            stem,
            plugin: plugin.into(),
            generation: None,
            read_to: 0,
            compact_length: 0,
            items: IndexMap::new(),
            size: 0,
        }
    }

    fn path(&self) -> PathBuf {
        self.stem.with_extension("jsonl")
    }

    fn folder(&self) -> PathBuf {
        self.stem.with_file_name(".")
    }

    pub(super) fn lock(&mut self) -> io::Result<Store<'_>> {
        fs::DirBuilder::new().recursive(true).mode(0o700).create(self.stem.with_file_name(""))?;
        let lock = File::create(self.stem.with_extension("lock"))?;
        lock.lock()?;
        self.catch_up()?;
        Ok(Store { file: self, _lock: lock })
    }

    fn forget(&mut self) {
        *self = Self::new(self.stem.clone(), &self.plugin);
    }

    fn catch_up(&mut self) -> io::Result<()> {
        let mut log = match File::open(self.path()) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                self.forget();
                return Ok(());
            }
            log => BufReader::new(log?),
        };
        let mut line = Vec::new();
        log.read_until(b'\n', &mut line)?;
        let header: Header = self.parse(&line)?;
        if header.format > FORMAT {
            return Err(io::Error::other(
                "The plugin's store was written by a newer version of the app; update it",
            ));
        }
        if self.generation != Some(header.generation) {
            self.forget();
            (self.generation, self.read_to) = (Some(header.generation), line.len() as u64);
        }
        log.seek(SeekFrom::Start(self.read_to))?;
        loop {
            line.clear();
            log.read_until(b'\n', &mut line)?;
            if !line.ends_with(b"\n") {
                return Ok(());
            }
            let (key, value) = self.parse(&line)?;
            self.apply(key, value, line.len());
        }
    }

    fn parse<T: serde::de::DeserializeOwned>(&self, line: &[u8]) -> io::Result<T> {
        serde_json::from_slice(line).map_err(|cause| {
            let name = self.path().file_name().unwrap_or_default().display().to_string();
            io::Error::other(format!("The plugin's store is damaged ({cause}); mend or remove {name} in the storage folder"))
        })
    }

    fn apply(&mut self, key: String, value: Option<String>, line_length: usize) {
        self.read_to += line_length as u64;
        self.size -= self.items.get(&key).map_or(0, |old| item_size(&key, old));
        match value {
            Some(value) => {
                self.size += item_size(&key, &value);
                self.items.insert(key, value);
            }
            None => drop(self.items.shift_remove(&key)),
        }
    }

    /// Replaces the log with one that holds just `items`, in one step.
    fn rewrite(&self, items: &IndexMap<String, String>) -> io::Result<(u64, u64)> {
        let generation = u64::from(fastrand::u32(..));
        let mut text =
            line_of(&Header { format: FORMAT, plugin: self.plugin.clone(), generation })?;
        for item in items {
            text.extend(line_of(&item)?);
        }
        let draft = self.stem.with_extension("draft");
        let mut file = File::create(&draft)?;
        file.write_all(&text)?;
        file.sync_all()?;
        fs::rename(draft, self.path())?;
        File::open(self.folder())?.sync_all()?;
        Ok((generation, text.len() as u64))
    }
}

impl Store<'_> {
    pub(super) fn items(&self) -> &IndexMap<String, String> {
        &self.file.items
    }

    pub(super) fn size_with(&self, key: &str, value: &str) -> usize {
        self.file.size - self.items().get(key).map_or(0, |old| item_size(key, old))
            + item_size(key, value)
    }

    /// Sets or removes an item. It is on disk when this returns.
    pub(super) fn change(&mut self, key: String, value: Option<String>) -> io::Result<()> {
        let file = &mut *self.file;
        if file.items.get(&key) == value.as_ref() {
            return Ok(());
        }
        if file.generation.is_none()
            || file.read_to > SMALL_LOG + 2 * file.compact_length.max(file.size as u64)
        {
            let (generation, length) = file.rewrite(&file.items)?;
            (file.generation, file.read_to, file.compact_length) =
                (Some(generation), length, length);
        }
        let line = line_of(&(&key, &value))?;
        let log = File::options().write(true).open(file.path())?;
        log.set_len(file.read_to)?;
        log.write_all_at(&line, file.read_to)?;
        log.sync_data()?;
        file.apply(key, value, line.len());
        Ok(())
    }

    pub(super) fn clear(&mut self) -> io::Result<()> {
        self.file.rewrite(&IndexMap::new())?;
        self.file.forget();
        Ok(())
    }
}

fn item_size(key: &str, value: &str) -> usize {
    key.len() + value.len() + ITEM_OVERHEAD
}

fn line_of(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    Ok(line)
}
