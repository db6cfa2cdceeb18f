//! Starting a project.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::access::{Access, Notify, lock_project};
use super::transaction::{self, CommitLock, FileChange};
use crate::app::{App, AppError};
use crate::model::code::ProblemCode;
use crate::model::lock::Lock;
use crate::model::manifest::ProjectManifest;
use crate::model::paths::{LOCK, MANIFEST};
use crate::model::problem::Problem;

const IGNORE_FILE: &str = "vendored/.gitignore";
const IGNORED: &str =
    "# Built from the lock by `cargo vendored regen --locked`.\n/dist/\n/.staging/\n";

/// A folder that may hold no project yet, and that this command has to itself.
pub struct NewProject {
    pub root: PathBuf,
    notify: Notify,
    _access: Option<File>,
}

impl NewProject {
    /// Waits for other commands in `root`, and finishes or discards any commit that was cut short.
    pub fn at(root: PathBuf, notify: Notify) -> Result<Self, Problem> {
        let access = lock_project(&root, Access::Write, notify)?;
        drop(CommitLock::hold(&root, Access::Write, notify)?);
        Ok(Self { root, notify, _access: access })
    }

    /// Writes `registry.toml` and an empty lock, for the apps in these folders.
    pub fn create(&self, apps: &[PathBuf]) -> Result<(), Problem> {
        let root = &self.root;
        let is_there = |file: &&str| root.join(file).symlink_metadata().is_ok();
        if let Some(file) = [MANIFEST, LOCK].into_iter().find(is_there) {
            return Err(Problem::refused(ProblemCode::Exists, format!("{file} already exists")).hint(
            "this is a project already; try `cargo vendored add NAME` or `cargo vendored init --ci`",
        ));
        }
        let apps = apps.iter().map(|app| self.app_path(app)).collect::<Result<Vec<_>, _>>()?;

        let mut changes = vec![FileChange::write(LOCK, Lock::empty().to_toml().into_bytes())];
        if !root.join(IGNORE_FILE).exists() {
            changes.push(FileChange::write(IGNORE_FILE, IGNORED.as_bytes()));
        }
        changes
            .push(FileChange::write(MANIFEST, ProjectManifest::starter(&apps)?.text.into_bytes()));
        transaction::commit(root, &changes, self.notify)
    }

    /// An app's folder as `registry.toml` is to spell it, once it is seen to hold an app.
    fn app_path(&self, folder: &Path) -> Result<String, Problem> {
        // An absolute path would not hold in anyone else's checkout.
        let path = folder.strip_prefix(&self.root).unwrap_or(folder).to_string_lossy();
        let path = if path.is_empty() { "." } else { &path };
        match App::load(self.root.join(path)) {
            Ok(_) => Ok(path.into()),
            Err(error @ AppError::Manifest { .. }) => Err(error.into()),
            Err(error) => Err(Problem::from(error)
                .hint("name the folder of the app's package.json with `--app DIR`")),
        }
    }
}
