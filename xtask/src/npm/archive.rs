//! Unpacks a tarball in memory, into paths that are safe to write on any system.

use std::collections::BTreeMap;
use std::io::{self, Read};

use flate2::bufread::MultiGzDecoder;
use tar::{Entry, EntryType};

use super::package_json::PackageJson;

const MAX_UNPACKED_BYTES: u64 = 512 << 20;
const MAX_ENTRIES: usize = 100_000;
const MAX_PATH_BYTES: usize = 1024;

/// The contents of a verified tarball.
#[derive(Debug, Clone)]
pub struct UnpackedPackage {
    pub package_json: PackageJson,
    /// By relative path with `/`. No path has `..`, and no two are one file on a case-insensitive
    /// file system.
    pub files: BTreeMap<String, PackageFile>,
}

/// A regular file of a package.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PackageFile {
    /// Its contents.
    pub bytes: Vec<u8>,
    /// Whether its mode has an execute bit.
    pub executable: bool,
}

pub(super) fn unpack(gzipped: &[u8]) -> Result<UnpackedPackage, ArchiveError> {
    // Limiting the stream also bounds headers, long names and entries that are skipped.
    let mut stream = MultiGzDecoder::new(gzipped).take(MAX_UNPACKED_BYTES);
    let files = read_files(&mut stream);
    if stream.limit() == 0 {
        return Err(ArchiveError::TooLarge);
    }
    let files = files?;
    refuse_collisions(&files)?;
    let package_json =
        files.get("package.json").ok_or_else(|| ArchiveError::Missing("package.json".into()))?;
    let package_json = PackageJson::parse(&package_json.bytes, files.contains_key("binding.gyp"))
        .map_err(ArchiveError::PackageJson)?;
    Ok(UnpackedPackage { package_json, files })
}

fn read_files(stream: impl Read) -> Result<BTreeMap<String, PackageFile>, ArchiveError> {
    let mut files = BTreeMap::<String, PackageFile>::new();
    let mut unpacked = 0u64;
    for (index, entry) in tar::Archive::new(stream).entries()?.enumerate() {
        let mut entry = entry?;
        unpacked = unpacked.saturating_add(entry.size());
        if unpacked > MAX_UNPACKED_BYTES {
            return Err(ArchiveError::TooLarge);
        }
        if index == MAX_ENTRIES {
            return Err(ArchiveError::TooManyEntries);
        }
        let Some(path) = file_path(&entry)? else { continue };
        let mut bytes = Vec::with_capacity(entry.size().min(16 << 20) as usize);
        if entry.read_to_end(&mut bytes)? as u64 != entry.size() {
            return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
        }
        // Some versions of npm packed one file twice, as `a.js` and `./a.js`.
        if files.get(&path).is_some_and(|earlier| earlier.bytes != bytes) {
            return Err(ArchiveError::Collision(path.clone(), path));
        }
        let executable = entry.header().mode().is_ok_and(|mode| mode & 0o111 != 0);
        files.insert(path, PackageFile { bytes, executable });
    }
    Ok(files)
}

/// Where a regular file goes, below the root folder of whatever name. `None` for what npm skips
/// too: folders, links that stay inside, devices, and files beside the root.
fn file_path(entry: &Entry<impl Read>) -> Result<Option<String>, ArchiveError> {
    let kind = entry.header().entry_type();
    if kind == EntryType::XGlobalHeader {
        return Ok(None);
    }
    let (name, target) = (entry.path_bytes(), entry.link_name_bytes().unwrap_or_default());
    if name.len().max(target.len()) > MAX_PATH_BYTES {
        return Err(ArchiveError::PathTooLong);
    }
    let (name, target) = (slashed(&name), slashed(&target));
    let parts = below_root(&name).ok_or_else(|| ArchiveError::Escapes(name.clone()))?;
    let stays_inside = match kind {
        EntryType::Symlink => symlink_stays_inside(parts.len(), &target),
        EntryType::Link => below_root(&target).is_some(),
        _ => true,
    };
    if !stays_inside {
        return Err(ArchiveError::LinksOut(name.clone(), target));
    }
    let is_file =
        matches!(kind, EntryType::Regular | EntryType::Continuous) && !name.ends_with('/');
    Ok((is_file && !parts.is_empty()).then(|| parts.join("/")))
}

/// `path` as a key of a package's files, or `None` if it could lead anywhere else.
pub fn path_in_package(path: &str) -> Option<String> {
    let path = slashed(path.as_bytes());
    let in_tarball = format!("package/{path}");
    let parts = below_root(&in_tarball).filter(|_| !path.starts_with('/'))?;
    (!parts.is_empty() && path.len() <= MAX_PATH_BYTES).then(|| parts.join("/"))
}

/// A backslash separates on Windows, so it does everywhere.
fn slashed(path: &[u8]) -> String {
    String::from_utf8_lossy(path).replace('\\', "/")
}

/// The parts after the first, or `None` for a path that could lead anywhere else.
fn below_root(path: &str) -> Option<Vec<&str>> {
    let escapes = path.starts_with('/')
        || path.contains('\0')
        || path.split('/').any(|part| part == ".." || is_drive(part));
    (!escapes).then(|| path.split('/').skip(1).filter(|part| !matches!(*part, "" | ".")).collect())
}

fn symlink_stays_inside(link_depth: usize, target: &str) -> bool {
    let end = link_depth.checked_sub(1).and_then(|folder_depth| {
        target.split('/').try_fold(folder_depth, |depth, part| match part {
            ".." => depth.checked_sub(1),
            "" | "." => Some(depth),
            _ => (!is_drive(part)).then_some(depth + 1),
        })
    });
    end.is_some() && !target.starts_with('/')
}

fn is_drive(part: &str) -> bool {
    matches!(part.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

/// Two files may not share a name on a case-insensitive file system, nor a file and a folder.
pub fn refuse_collisions(files: &BTreeMap<String, PackageFile>) -> Result<(), ArchiveError> {
    // With NUL after each part, a name sorts directly before its twins and whatever lies under it.
    let mut folded: Vec<_> =
        files.keys().map(|path| (fold(path).replace('/', "\0") + "\0", path)).collect();
    folded.sort_unstable();
    match folded.windows(2).find(|pair| pair[1].0.starts_with(&pair[0].0)) {
        Some(pair) => Err(ArchiveError::Collision(pair[0].1.clone(), pair[1].1.clone())),
        None => Ok(()),
    }
}

fn fold(path: &str) -> String {
    path.to_uppercase().to_lowercase()
}

/// Why a tarball is refused. Names from it are shown escaped.
#[derive(Debug, thiserror::Error)]
pub enum ArchiveError {
    #[error("it is not a readable .tgz archive: {}", .0.escape_debug())]
    Unreadable(String),
    #[error("the entry {0:?} leads outside the package")]
    Escapes(String),
    #[error("the link {0:?} points outside the package, to {1:?}")]
    LinksOut(String, String),
    #[error("the entries {0:?} and {1:?} collide")]
    Collision(String, String),
    #[error("it unpacks to more than {} MiB", MAX_UNPACKED_BYTES >> 20)]
    TooLarge,
    #[error("it has more than {MAX_ENTRIES} entries")]
    TooManyEntries,
    #[error("it has a path of more than {MAX_PATH_BYTES} bytes")]
    PathTooLong,
    #[error("it has no file {0:?}")]
    Missing(String),
    #[error("its package.json is not valid: {0}")]
    PackageJson(String),
}

impl From<io::Error> for ArchiveError {
    fn from(error: io::Error) -> Self {
        Self::Unreadable(error.to_string())
    }
}
