//! A copy of a package on disk, which a person edits to make a patch.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::files::optional;
use crate::model::code::ProblemCode;
use crate::model::package_id::PackageId;
use crate::model::problem::Problem;
use crate::npm::PackageFile;

/// Holds the copies that are given no folder of their own, and hides them from git.
const COPIES: &str = "vendored/.edit";
/// Says what a copy was made from.
const ORIGIN: &str = ".cargo-vendored-origin";

pub struct EditCopy {
    pub folder: PathBuf,
    /// The folder of all copies, if this one is there.
    holder: Option<PathBuf>,
}

impl EditCopy {
    /// The copy in `chosen`, or else in the usual place of the project in `root`.
    pub fn new(root: &Path, id: &PackageId, chosen: Option<PathBuf>) -> Self {
        let holder = chosen.is_none().then(|| root.join(COPIES));
        Self { folder: chosen.unwrap_or_else(|| root.join(COPIES).join(id.to_string())), holder }
    }

    /// Whether the folder holds anything.
    pub fn exists(&self) -> bool {
        fs::read_dir(&self.folder).is_ok_and(|mut entries| entries.next().is_some())
    }

    /// `origin` is any text that names the release and the app's patches under the copy.
    pub fn write(
        &self,
        files: &BTreeMap<String, PackageFile>,
        origin: &str,
    ) -> Result<(), Problem> {
        let write = |path: PathBuf, bytes: &[u8]| {
            let parent = path.parent().map_or(Ok(()), fs::create_dir_all);
            parent
                .and_then(|()| fs::write(&path, bytes))
                .map_err(|it| Problem::io("write", &path, it))
        };
        self.holder.iter().try_for_each(|holder| write(holder.join(".gitignore"), b"*\n"))?;
        // A copy that is cut short keeps this origin, so its missing files never pass for deleted.
        write(self.folder.join(ORIGIN), b"unfinished")?;
        files.iter().try_for_each(|(path, file)| write(self.folder.join(path), &file.bytes))?;
        write(self.folder.join(ORIGIN), origin.as_bytes())
    }

    /// The edited files. What an install, git or a file manager added to `original` is left out.
    pub fn read(
        &self,
        original: &BTreeMap<String, PackageFile>,
        origin: &str,
    ) -> Result<BTreeMap<String, PackageFile>, Problem> {
        let path = self.folder.join(ORIGIN);
        let found = optional(fs::read(&path)).map_err(|error| Problem::io("read", &path, error))?;
        if found.is_some_and(|found| found != origin.as_bytes()) {
            let folder = self.folder.display();
            let message =
                format!("{folder} is not a whole copy of this release as the app now patches it");
            return Err(Problem::refused(ProblemCode::Patch, message)
                .hint("move it away, take a new copy, and make the edits there"));
        }
        let name = |path: &Path| {
            let parts = path.iter().skip(self.folder.iter().count()).map(|it| it.to_string_lossy());
            Vec::from_iter(parts).join("/")
        };
        let is_litter = |entry: &walkdir::DirEntry| {
            let path = name(entry.path());
            [ORIGIN, ".git", ".DS_Store", "node_modules"].iter().any(|it| entry.file_name() == *it)
                && !original.keys().any(|it| Path::new(it).starts_with(&path))
        };
        let mut files = BTreeMap::new();
        for entry in
            WalkDir::new(&self.folder).min_depth(1).into_iter().filter_entry(|it| !is_litter(it))
        {
            let entry = entry.map_err(|error| Problem::io("list", &self.folder, error.into()))?;
            let (path, kind) = (entry.path(), entry.file_type());
            if kind.is_file() {
                let bytes = fs::read(path).map_err(|error| Problem::io("read", path, error))?;
                files.insert(name(path), PackageFile { bytes, executable: false });
            } else if !kind.is_dir() {
                let message = format!("{} is not a plain file", path.display());
                return Err(Problem::refused(ProblemCode::Patch, message)
                    .hint("put the file itself in its place, or delete it"));
            }
        }
        Ok(files)
    }

    /// Deletes a copy in the usual place. A folder that a person chose stays.
    pub fn discard(&self) -> Result<(), Problem> {
        let Some(holder) = &self.holder else { return Ok(()) };
        let others =
            WalkDir::new(holder).into_iter().flatten().filter(|it| it.file_type().is_file());
        let mut others = others.filter(|it| !it.path().starts_with(&self.folder));
        let is_last = others.all(|it| it.path() == holder.join(".gitignore"));
        let folder = if is_last { holder } else { &self.folder };
        fs::remove_dir_all(folder).map_err(|error| Problem::io("remove", folder, error))
    }
}
