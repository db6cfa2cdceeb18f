//! The workspaces that a root manifest lists.

use std::fs;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};

use super::manifest::AppManifest;

/// The `workspaces` globs of a root manifest.
pub struct WorkspaceGlobs {
    globs: Vec<GlobMatcher>,
    /// How many folders deep a match can lie.
    depth: usize,
}

impl WorkspaceGlobs {
    pub fn of(root: &AppManifest) -> WorkspaceGlobs {
        let field = root.get("workspaces");
        let patterns: Vec<&str> = (field.texts().chain(field.get("packages").texts()))
            .map(|pattern| pattern.trim_start_matches("./").trim_end_matches('/'))
            .collect();
        let depth = |pattern: &&str| match pattern.contains("**") {
            true => usize::MAX,
            false => pattern.split('/').count(),
        };
        let compile =
            |pattern: &&str| GlobBuilder::new(pattern).literal_separator(true).build().ok();
        WorkspaceGlobs {
            globs: patterns.iter().filter_map(compile).map(|glob| glob.compile_matcher()).collect(),
            depth: patterns.iter().map(depth).max().unwrap_or(0),
        }
    }

    /// Whether `folder`, relative to the root, is a workspace.
    pub fn contains(&self, folder: &str) -> bool {
        self.globs.iter().any(|glob| glob.is_match(folder))
    }

    /// The manifest of each workspace under `root`.
    pub fn manifests(&self, root: &Path) -> Vec<AppManifest> {
        self.folders(root).iter().filter_map(|it| AppManifest::read(it).ok()?).collect()
    }

    /// The folders under `root` that the globs match.
    pub fn folders(&self, root: &Path) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        let mut pending = vec![(String::new(), 0)];
        while let Some((parent, depth)) = pending.pop() {
            if depth == self.depth {
                continue;
            }
            for entry in fs::read_dir(root.join(&parent)).into_iter().flatten().flatten() {
                let name = entry.file_name().to_string_lossy().into_owned();
                let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
                if !is_folder || name == "node_modules" || name.starts_with('.') {
                    continue;
                }
                let folder = format!("{parent}{name}");
                if self.contains(&folder) {
                    folders.push(entry.path());
                }
                pending.push((folder + "/", depth + 1));
            }
        }
        folders
    }
}
