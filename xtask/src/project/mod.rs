//! A project on disk: finding it, reading its files as of one moment, and committing new ones.

mod access;
mod create;
mod edit_copy;
mod files;
mod patches;
mod replace;
mod revision;
mod seal;
mod transaction;
mod workflow;

use std::env;
use std::fs::File;
use std::path::{Path, PathBuf};

pub use access::Access;
pub use create::NewProject;
pub use edit_copy::EditCopy;
pub use files::ProjectFiles;
pub use revision::Revision;
pub use transaction::FileChange;
pub use workflow::{ToolSource, Workflow};

use crate::app::Apps;
use crate::model::code::ProblemCode;
use crate::model::lock::StoredLock;
use crate::model::manifest::ProjectManifest;
use crate::model::patch::OwnPatches;
use crate::model::paths::{LOCK, MANIFEST};
use crate::model::problem::Problem;
use crate::model::text;
use crate::npm::{Client, ClientSettings, Environment};
use access::{Notify, lock_project};
use transaction::CommitLock;

/// `registry.toml` and the lock, as of one moment.
pub struct Project {
    pub files: ProjectFiles,
    /// What a person decided.
    pub manifest: ProjectManifest,
    manifest_as_saved: String,
    lock_text: Option<String>,
    notify: Notify,
    _access: Option<File>,
}

impl Project {
    /// Opens the project at or above the current folder. It first finishes or discards any commit
    /// that was cut short.
    pub fn open(access: Access, notify: Notify) -> Result<Self, Problem> {
        let files = ProjectFiles { root: find_root()? };
        let turn = lock_project(&files.root, access, notify)?;
        let _commit_lock = CommitLock::hold(&files.root, access, notify)?;
        let project = Self::read(files, notify)?.ok_or_else(no_project)?;
        Ok(Self { _access: turn, ..project })
    }

    /// The project in a folder that no other command uses, or `None` if there is none.
    pub fn open_copy(root: PathBuf) -> Result<Option<Self>, Problem> {
        Self::read(ProjectFiles { root }, |_| {})
    }

    fn read(files: ProjectFiles, notify: Notify) -> Result<Option<Self>, Problem> {
        let Some(manifest_as_saved) = files.read_as_saved(MANIFEST)? else { return Ok(None) };
        let manifest = ProjectManifest::parse(text::clean(&manifest_as_saved))?;
        let lock_text = files.read(LOCK)?;
        Ok(Some(Self { files, manifest, manifest_as_saved, lock_text, notify, _access: None }))
    }

    /// The lock, or `None` if there is none.
    pub fn lock(&self) -> Result<Option<StoredLock>, Problem> {
        self.lock_text.as_deref().map(|text| StoredLock::parse(text, &self.manifest)).transpose()
    }

    /// The lock, which must exist: without it nothing says which bytes were reviewed.
    pub fn require_lock(&self) -> Result<StoredLock, Problem> {
        self.lock()?.ok_or_else(|| {
            Problem::refused(ProblemCode::LockMissing, format!("{} is missing", LOCK)).hint(
                "restore it from version control, or run `cargo vendored regen --relock` to trust \
                 the registry anew",
            )
        })
    }

    /// The apps whose versions bound the pins.
    pub fn apps(&self) -> Result<Apps, Problem> {
        Apps::load(&self.files.root, &self.manifest.apps)
    }

    /// The team's own patches.
    pub fn own_patches(&self) -> Result<OwnPatches, Problem> {
        patches::own_patches(&self.files)
    }

    /// A registry client with this project's cache, which asks the registries that the apps do.
    pub fn client(&self, apps: &Apps, offline: bool) -> Result<Client, Problem> {
        let root = &self.files.root;
        let (project_folder, apps) =
            (root.clone(), apps.iter().map(|it| it.app.install()).collect());
        let cache_dir = self.manifest.cache_path.as_ref().map(|path| root.join(path));
        let environment = Environment::current();
        Ok(Client::new(ClientSettings { environment, project_folder, apps, cache_dir, offline })?)
    }

    /// Writes `changes` and `manifest`, all or nothing.
    pub fn commit(
        &self,
        manifest: &ProjectManifest,
        mut changes: Vec<FileChange>,
    ) -> Result<(), Problem> {
        let saved = &self.manifest_as_saved;
        if self.files.read_as_saved(MANIFEST)?.as_ref() != Some(saved) {
            let message = format!("{} was edited while this command ran", MANIFEST);
            return Err(Problem::unable(ProblemCode::Edited, message).hint("run the command again"));
        }
        if manifest.text != self.manifest.text {
            changes.push(FileChange::write(
                MANIFEST,
                text::styled_like(saved, &manifest.text).into_bytes(),
            ));
        }
        transaction::commit(&self.files.root, &changes, self.notify)
    }
}

/// The nearest folder, from the current one upwards, that holds `registry.toml`.
pub fn find_root() -> Result<PathBuf, Problem> {
    let current = current_dir()?;
    let root = current.ancestors().find(|folder| folder.join(MANIFEST).is_file());
    root.map(Path::to_owned).ok_or_else(no_project)
}

/// The current folder.
pub fn current_dir() -> Result<PathBuf, Problem> {
    env::current_dir().map_err(|error| Problem::io("open", Path::new("the current folder"), error))
}

fn no_project() -> Problem {
    let message = format!("no {} in this folder or any above it", MANIFEST);
    Problem::unable(ProblemCode::NoProject, message)
        .hint("go to the project's folder, or start one here with `cargo vendored init`; if the app's package.json is elsewhere, add `--app DIR`")
}
