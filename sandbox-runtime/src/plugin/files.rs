//! Reads every file that a plugin could require, so that a worker needs no file system.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use sandbox_protocol::format_size;
use walkdir::{DirEntry, WalkDir};

use super::error::PluginError;

const MAX_ENTRIES: usize = 20_000;
const MAX_FILES: usize = 2_000;
const MAX_BYTES: usize = 16 << 20;

/// Names that are never read, at any depth.
pub(crate) fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name.eq_ignore_ascii_case("node_modules")
}

pub(crate) fn is_source(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| ["js", "cjs", "json"].iter().any(|known| extension == *known))
}

/// `root` is a real path. The keys are paths from it.
pub(super) fn read(root: &Path) -> Result<BTreeMap<String, String>, PluginError> {
    let too_large = |limit| PluginError::TooLarge { folder: root.into(), limit };
    let mut files = BTreeMap::new();
    let mut room = MAX_BYTES;
    for (count, entry) in walk(root).enumerate() {
        if count == MAX_ENTRIES {
            return Err(too_large(format!("{MAX_ENTRIES} files and folders")));
        }
        let entry = match entry {
            Ok(entry) => entry,
            // A link that dangles or loops, or an editor's temporary file that is gone again.
            Err(error) if error.path().is_some_and(|path| path.is_symlink() || !path.exists()) => {
                continue;
            }
            Err(error) => {
                return Err(PluginError::Read {
                    path: error.path().unwrap_or(root).into(),
                    source: error.into(),
                });
            }
        };
        let path = entry.path();
        let name = path.strip_prefix(root).ok().and_then(Path::to_str);
        let Some(name) = name.filter(|_| is_source(path) && entry.file_type().is_file()) else {
            continue;
        };
        if files.len() == MAX_FILES {
            return Err(too_large(format!("{MAX_FILES} source files")));
        }
        let mut bytes = Vec::with_capacity(8 << 10);
        File::open(path)
            .and_then(|file| file.take(room as u64 + 1).read_to_end(&mut bytes))
            .map_err(|source| PluginError::Read { path: path.into(), source })?;
        room = room
            .checked_sub(bytes.len())
            .ok_or_else(|| too_large(format!("{} of source", format_size(MAX_BYTES))))?;
        files.insert(
            name.to_owned(),
            encoding_rs::UTF_8.decode_with_bom_removal(&bytes).0.into_owned(),
        );
    }
    Ok(files)
}

/// A plugin's folder and those below it that are read, under the name that it was given.
#[cfg(feature = "watch")]
pub(crate) fn folders_in(folder: &Path) -> Vec<std::path::PathBuf> {
    let Ok(root) = folder.canonicalize() else { return Vec::new() };
    let below = walk(&root).take(MAX_ENTRIES).flatten().filter(|entry| entry.file_type().is_dir());
    let below = below.filter_map(|entry| Some(folder.join(entry.path().strip_prefix(&root).ok()?)));
    std::iter::once(folder.to_owned()).chain(below).collect()
}

fn walk(root: &Path) -> impl Iterator<Item = Result<DirEntry, walkdir::Error>> {
    WalkDir::new(root)
        .follow_links(true)
        .min_depth(1)
        .into_iter()
        .filter_entry(|entry| belongs(root, entry))
}

/// A link counts only if what it leads to could be read by its own name.
fn belongs(root: &Path, entry: &DirEntry) -> bool {
    let leads_inside = || {
        let target = entry.path().canonicalize();
        target.is_ok_and(|target| {
            target.strip_prefix(root).is_ok_and(|inside| !inside.iter().any(is_hidden))
        })
    };
    !is_hidden(entry.file_name()) && (!entry.path_is_symlink() || leads_inside())
}
