//! A scratch folder in which a tree is laid out as npm would install it.

mod import_only;
mod placement;
mod temporary;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

pub use placement::{Placement, owner};
pub use temporary::TemporaryFolder;

use super::resolve::DependencyTree;
use crate::model::problem::Problem;

/// Deleted when dropped.
pub struct ScratchFolder {
    folder: TemporaryFolder,
    created: BTreeSet<PathBuf>,
}

impl ScratchFolder {
    pub fn new() -> Result<Self, Problem> {
        let mut workspace = Self { folder: TemporaryFolder::new()?, created: BTreeSet::new() };
        // Keeps any package.json further up from deciding how files here are read.
        workspace.write("package.json", r#"{"browser": {}}"#)?;
        Ok(workspace)
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn write(&mut self, path: &str, content: impl AsRef<[u8]>) -> Result<(), Problem> {
        let path = self.path().join(path);
        let failed = |error| Problem::io("write", &path, error);
        if let Some(parent) = path.parent().filter(|parent| !self.created.contains(*parent)) {
            fs::create_dir_all(parent).map_err(failed)?;
            self.created.insert(parent.to_owned());
        }
        fs::write(&path, content).map_err(failed)
    }

    /// Writes the `wanted` files of each package below `prefix`, which is empty or ends in `/`.
    pub fn install(
        &mut self,
        prefix: &str,
        tree: &DependencyTree,
        wanted: fn(&str) -> bool,
    ) -> Result<Placement, Problem> {
        let placement = placement::hoist(tree)?;
        for (folder, id) in &placement {
            let files = &tree.packages[id].fetched.package.files;
            for (path, file) in files.iter().filter(|(path, _)| wanted(path)) {
                self.write(&format!("{prefix}{folder}/{path}"), &file.bytes)?;
            }
        }
        let root = &tree.packages[&tree.root].fetched.package.package_json;
        if let Some(opened) = import_only::opened_to_require(&root.json) {
            self.write(&format!("{prefix}node_modules/{}/package.json", tree.root.name), opened)?;
        }
        Ok(placement)
    }
}
