//! A project on disk: finding it, taking turns with other commands, reading a whole state.

pub mod paths;
pub mod text;
pub mod transaction;

use std::env;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use crate::app::App;
use crate::lock::LockFile;
use crate::manifest::{self, Manifest};
use crate::problem::Problem;
use crate::{npm, output};
use transaction::{Change, State};

/// `registry.toml` and the lock, as of one moment.
pub struct Project {
    /// The folder that holds `registry.toml`.
    pub root: PathBuf,
    /// What a person decided.
    pub manifest: Manifest,
    manifest_as_saved: String,
    lock_text: Option<String>,
    _turn: Option<File>,
}

/// What a command does with the project, and so which other commands it waits for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Reads only `registry.toml` and the lock, and waits for no build.
    Peek,
    /// Reads any file; shares the project with other readers.
    Read,
    /// Has the project to itself.
    Write,
}

impl Project {
    /// Opens the project at or above the current folder, and first settles any commit that was cut
    /// short.
    pub fn open(access: Access) -> Result<Self, Problem> {
        let root = find_root()?;
        let turn = take_turn(&root, access)?;
        let _state = State::hold(&root)?;
        let saved = text::read_raw(&root.join(manifest::FILE))?.ok_or_else(no_project)?;
        let manifest = Manifest::parse(text::clean(&saved))?;
        let lock_text = text::read(&root.join(paths::LOCK))?;
        Ok(Self { root, manifest, manifest_as_saved: saved, lock_text, _turn: turn })
    }

    /// The lock, or `None` if there is none.
    pub fn lock_file(&self) -> Result<Option<LockFile>, Problem> {
        self.lock_text.as_deref().map(|text| LockFile::parse(text, &self.manifest)).transpose()
    }

    /// The lock, which must exist: without it nothing says which bytes were reviewed.
    pub fn require_lock(&self) -> Result<LockFile, Problem> {
        self.lock_file()?.ok_or_else(|| {
            Problem::refused("lock-missing", format!("{} is missing", paths::LOCK)).hint(
                "restore it from version control, or run `cargo vendored regen --relock` to trust \
                 the registry anew",
            )
        })
    }

    /// The app whose versions bound the pins.
    pub fn app(&self) -> Result<App, Problem> {
        let app = App::load(self.root.join(&self.manifest.app_path));
        app.map_err(|error| Problem::from(error).at(self.manifest.app_line))
    }

    /// A registry client with this project's cache. It reads `.npmrc` here, then in the app's
    /// folder, then at the root of the app's workspace.
    pub fn client(&self, app: &App, offline: bool) -> Result<npm::Client, Problem> {
        let cache = match &self.manifest.cache_path {
            Some(path) => self.root.join(path),
            None => npm::default_cache_dir(),
        };
        let client = npm::Client::new(&self.root, cache, offline)?
            .with_npmrc_in(self.root.join(&self.manifest.app_path));
        Ok(match app.lockfile().and_then(Path::parent) {
            Some(workspace) => client.with_npmrc_in(workspace),
            None => client,
        })
    }

    /// The clean text of a file, by its path from the root.
    pub fn read(&self, path: &str) -> Result<Option<String>, Problem> {
        text::read(&self.root.join(path))
    }

    /// The bytes of a file, by its path from the root.
    pub fn read_bytes(&self, path: &str) -> Result<Option<Vec<u8>>, Problem> {
        let path = self.root.join(path);
        text::optional(fs::read(&path)).map_err(|error| Problem::io("read", &path, error))
    }

    /// The length of a file, by its path from the root.
    pub fn size_of(&self, path: &str) -> Option<u64> {
        fs::metadata(self.root.join(path)).ok().map(|file| file.len())
    }

    /// Every file below a folder, as sorted paths from the root. Hidden entries and `node_modules`
    /// are left out.
    pub fn files_under(&self, folder: &str) -> Result<Vec<String>, Problem> {
        let path = self.root.join(folder);
        let failed = |error| Problem::io("list", &path, error);
        let mut files = Vec::new();
        for entry in text::optional(fs::read_dir(&path)).map_err(failed)?.into_iter().flatten() {
            let entry = entry.map_err(failed)?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with('.') || name == "node_modules" {
                continue;
            }
            if entry.file_type().map_err(failed)?.is_dir() {
                files.extend(self.files_under(&format!("{folder}/{name}"))?);
            } else {
                files.push(format!("{folder}/{name}"));
            }
        }
        files.sort();
        Ok(files)
    }

    /// Writes `changes` and `manifest`, all or nothing.
    pub fn commit(&self, manifest: &Manifest, mut changes: Vec<Change>) -> Result<(), Problem> {
        let saved = &self.manifest_as_saved;
        if text::read_raw(&self.root.join(manifest::FILE))?.as_ref() != Some(saved) {
            let message = format!("{} was edited while this command ran", manifest::FILE);
            return Err(Problem::unable("edited", message).hint("run the command again"));
        }
        if manifest.text != self.manifest.text {
            changes.push(Change::write(
                manifest::FILE,
                text::styled_like(saved, &manifest.text).into_bytes(),
            ));
        }
        transaction::commit(&self.root, &changes)
    }
}

/// The nearest folder, from the current one upwards, that holds `registry.toml`.
pub fn find_root() -> Result<PathBuf, Problem> {
    let current = current_dir()?;
    let root = current.ancestors().find(|folder| folder.join(manifest::FILE).is_file());
    root.map(Path::to_owned).ok_or_else(no_project)
}

/// The current folder.
pub fn current_dir() -> Result<PathBuf, Problem> {
    env::current_dir().map_err(|error| Problem::io("open", Path::new("the current folder"), error))
}

/// Locks the root folder itself, which leaves no file behind and ends with the process.
pub fn take_turn(root: &Path, access: Access) -> Result<Option<File>, Problem> {
    if access == Access::Peek {
        return Ok(None);
    }
    let failed = |error| Problem::io("lock", root, error);
    let folder = File::open(root).map_err(failed)?;
    let alone = access == Access::Write;
    match if alone { folder.try_lock() } else { folder.try_lock_shared() } {
        Ok(()) => {}
        Err(TryLockError::Error(error)) => return Err(failed(error)),
        Err(TryLockError::WouldBlock) => {
            output::note("waiting for another `cargo vendored` command in this project");
            if alone { folder.lock() } else { folder.lock_shared() }.map_err(failed)?;
        }
    }
    Ok(Some(folder))
}

fn no_project() -> Problem {
    let message = format!("no {} in this folder or any above it", manifest::FILE);
    Problem::unable("no-project", message).hint("run `cargo vendored init` to start a project here")
}

/// The SHA-256 of some bytes, in hex.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    use sha2::Digest;
    hex::encode(sha2::Sha256::digest(bytes))
}
