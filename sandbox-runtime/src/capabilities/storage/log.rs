//! A plugin's store on disk: a log of JSON lines, so that a write costs only its own size.
//!
//! The first line is a `LogHeader`. Each later one is `[key, value]`, with null for a removal. A last
//! line that breaks off is what a crash left: it was never acknowledged, and is overwritten.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Seek, SeekFrom, Write};
use std::path::PathBuf;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::items::Items;
use super::text::StoredText;
use crate::system;

const FORMAT: u32 = 1;
/// A log is not rewritten while it is smaller than this.
const SMALL_LOG: u64 = 64 << 10;

#[derive(Serialize, Deserialize)]
struct LogHeader {
    format: u32,
    plugin: String,
    /// New at each rewrite, which tells other processes to read from the start.
    generation: u64,
}

/// The part of the log that this process has read.
pub(super) struct StoreLog {
    /// The path without its extension.
    stem: PathBuf,
    plugin: String,
    generation: Option<u64>,
    read_to: u64,
    /// An editor may have saved the file without its last line end.
    lacks_newline: bool,
    /// The log's length when this process last rewrote it.
    compact_length: u64,
    items: Items,
}

impl StoreLog {
    pub(super) fn new(stem: PathBuf, plugin: &str) -> Self {
        Self {
            stem,
            plugin: plugin.into(),
            generation: None,
            read_to: 0,
            lacks_newline: false,
            compact_length: 0,
            items: Items::default(),
        }
    }

    pub(super) fn lock(&mut self) -> io::Result<LockedStore<'_>> {
        system::create_private_folder(&self.stem.with_file_name(""))?;
        let lock = File::create(self.stem.with_extension("lock"))?;
        lock.lock()?;
        self.catch_up()?;
        Ok(LockedStore { log: self, lock })
    }

    fn path(&self) -> PathBuf {
        self.stem.with_extension("jsonl")
    }

    fn forget(&mut self) {
        *self = Self::new(self.stem.clone(), &self.plugin);
    }

    /// Reads what was written since this process last looked.
    fn catch_up(&mut self) -> io::Result<()> {
        let mut file = match File::open(self.path()) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                self.forget();
                return Ok(());
            }
            file => BufReader::new(file?),
        };
        let mut line = Vec::new();
        if file.read_until(b'\n', &mut line)? == 0 {
            self.forget();
            return Ok(());
        }
        let header: LogHeader = self.parse(line.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&line))?;
        if header.format > FORMAT {
            return Err(io::Error::other(
                "The plugin's store was written by a newer version of the app; update it",
            ));
        }
        let has_shrunk = file.get_ref().metadata()?.len() < self.read_to;
        if self.generation != Some(header.generation) || has_shrunk {
            self.forget();
            self.generation = Some(header.generation);
            self.advance_past(&line);
        }
        file.seek(SeekFrom::Start(self.read_to))?;
        loop {
            line.clear();
            let length = file.read_until(b'\n', &mut line)?;
            if length == 0 || (file.fill_buf()?.is_empty() && breaks_off(&line)) {
                return Ok(());
            }
            if !line.trim_ascii().is_empty() {
                let (key, value) = self.parse(&line)?;
                self.items.apply(key, value);
            }
            self.advance_past(&line);
        }
    }

    fn advance_past(&mut self, line: &[u8]) {
        self.read_to += line.len() as u64;
        self.lacks_newline = !line.ends_with(b"\n");
    }

    fn parse<T: DeserializeOwned>(&self, line: &[u8]) -> io::Result<T> {
        let text = str::from_utf8(line).map_err(|cause| cause.to_string());
        let parsed = text.and_then(|text| serde_json::from_str(text).map_err(|it| it.to_string()));
        parsed.map_err(|cause| {
            let name = self.path().file_name().unwrap_or_default().display().to_string();
            io::Error::other(format!(
                "The plugin's store is damaged ({cause}); mend or remove {name} in the storage folder"
            ))
        })
    }

    /// Replaces the log with one that holds just `items`, in one step. Gives its generation and length.
    fn rewrite(&self, items: &Items) -> io::Result<(u64, u64)> {
        let generation = getrandom::u32().map_err(|cause| io::Error::other(cause.to_string()))?;
        let header = LogHeader {
            format: FORMAT,
            plugin: self.plugin.clone(),
            generation: generation.into(),
        };
        let mut text = serde_json::to_string(&header)? + "\n";
        text.extend(items.in_order().map(|(key, value)| record(key, Some(value))));
        let draft = self.stem.with_extension("draft");
        let mut file = File::create(&draft)?;
        file.write_all(text.as_bytes())?;
        file.sync_all()?;
        fs::rename(draft, self.path())?;
        system::sync_folder(&self.stem.with_file_name("."))?;
        Ok((header.generation, text.len() as u64))
    }

    fn append(&mut self, key: StoredText, value: Option<StoredText>) -> io::Result<()> {
        let worth_keeping = SMALL_LOG + 2 * self.compact_length.max(self.items.size() as u64);
        if self.generation.is_none() || self.read_to > worth_keeping {
            let (generation, length) = self.rewrite(&self.items)?;
            (self.generation, self.lacks_newline) = (Some(generation), false);
            (self.read_to, self.compact_length) = (length, length);
        }
        let line_end = if self.lacks_newline { "\n" } else { "" };
        let line = format!("{line_end}{}", record(&key, value.as_ref()));
        let mut file = File::options().write(true).open(self.path())?;
        file.set_len(self.read_to)?;
        file.seek(SeekFrom::Start(self.read_to))?;
        file.write_all(line.as_bytes())?;
        file.sync_data()?;
        self.items.apply(key, value);
        self.advance_past(line.as_bytes());
        Ok(())
    }
}

/// A store that is up to date, and that no other process can change meanwhile.
pub(super) struct LockedStore<'a> {
    log: &'a mut StoreLog,
    lock: File,
}

impl LockedStore<'_> {
    pub(super) fn items(&self) -> &Items {
        &self.log.items
    }

    /// Sets or removes an item. It is on disk when this returns.
    pub(super) fn change(&mut self, key: StoredText, value: Option<StoredText>) -> io::Result<()> {
        if self.items().get(&key) == value.as_ref() { Ok(()) } else { self.log.append(key, value) }
    }

    pub(super) fn clear(&mut self) -> io::Result<()> {
        self.log.rewrite(&Items::default())?;
        self.log.forget();
        Ok(())
    }
}

impl Drop for LockedStore<'_> {
    /// Closing the file is not enough: a child that was forked meanwhile holds it open too.
    fn drop(&mut self) {
        let _closing_unlocks_at_last = self.lock.unlock();
    }
}

fn record(key: &StoredText, value: Option<&StoredText>) -> String {
    format!("[{},{}]\n", key.to_json(), value.map_or_else(|| "null".into(), StoredText::to_json))
}

/// Whether a crash cut the last line short. A file system may show what was not yet written as zeros.
fn breaks_off(line: &[u8]) -> bool {
    let ends_early = || serde_json::from_slice::<IgnoredAny>(line).is_err_and(|it| it.is_eof());
    line.contains(&0) || (!line.ends_with(b"\n") && ends_early())
}
