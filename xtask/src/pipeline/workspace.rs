//! A scratch folder in which a tree is laid out as npm would install it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use super::scratch::Scratch;
use super::tree::Tree;
use crate::lock::PackageId;
use crate::problem::Problem;

/// Ends the endless nesting that a cycle through two versions of a package would need.
const MAX_COPIES: usize = 10_000;

/// Deleted when dropped.
pub struct Workspace {
    folder: Scratch,
    created: BTreeSet<PathBuf>,
}

/// Where each package was put: `node_modules/a/node_modules/b`.
pub type Layout = BTreeMap<String, PackageId>;

impl Workspace {
    pub fn new() -> Result<Self, Problem> {
        let mut workspace = Self { folder: Scratch::new()?, created: BTreeSet::new() };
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
        tree: &Tree,
        wanted: fn(&str) -> bool,
    ) -> Result<Layout, Problem> {
        let layout = hoist(tree)?;
        for (folder, id) in &layout {
            let files = &tree.nodes[id].fetched.package.files;
            for (path, file) in files.iter().filter(|(path, _)| wanted(path)) {
                self.write(&format!("{prefix}{folder}/{path}"), &file.bytes)?;
            }
        }
        Ok(layout)
    }
}

/// The package that holds a file, and the file's path inside it.
pub fn owner<'a>(layout: &'a Layout, path: &'a str) -> Option<(&'a PackageId, &'a str)> {
    let mut splits = path.rmatch_indices('/').map(|(at, _)| (&path[..at], &path[at + 1..]));
    splits.find_map(|(folder, rest)| Some((layout.get(folder)?, rest)))
}

/// The first version of each name goes to the top; any other goes below the package that needs it.
fn hoist(tree: &Tree) -> Result<Layout, Problem> {
    let top = format!("node_modules/{}", tree.root.name);
    let mut layout = Layout::from([(top.clone(), tree.root.clone())]);
    let mut queue = VecDeque::from([top]);
    while let Some(folder) = queue.pop_front() {
        for (alias, edge) in &tree.nodes[&layout[&folder]].dependencies {
            let place = match visible(&layout, &folder, alias) {
                Some(id) if *id == edge.package => continue,
                Some(_) => format!("{folder}/node_modules/{alias}"),
                None => format!("node_modules/{alias}"),
            };
            if layout.len() > MAX_COPIES || place.matches("node_modules/").count() > 32 {
                let message =
                    format!("the dependencies of {} nest without end at {alias}", tree.root);
                return Err(Problem::refused("tree", message));
            }
            layout.insert(place.clone(), edge.package.clone());
            queue.push_back(place);
        }
    }
    Ok(layout)
}

/// What Node finds for `alias` from `folder`.
fn visible<'a>(layout: &'a Layout, folder: &str, alias: &str) -> Option<&'a PackageId> {
    let own = format!("{folder}/node_modules/");
    let mut scopes = own.rmatch_indices("node_modules/").map(|(at, _)| &own[..at]);
    scopes.find_map(|scope| layout.get(&format!("{scope}node_modules/{alias}")))
}
