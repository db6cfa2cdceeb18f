//! Everything on disk that decides what the app's folder gets.

use std::path::Path;

use super::discover::Found;
use super::file;
use super::lockfile::{Layout, Lockfile};
use super::manifest::Manifest;
use super::settings::Settings;
use super::unresolved::Reason;
use super::workspaces::Workspaces;

#[derive(Debug)]
pub struct Project {
    pub found: Found,
    pub lockfile: Lockfile,
    pub settings: Settings,
    pub app: Member,
    /// The folders between the app and the lockfile that the install fills, nearest first. The
    /// last is the root, unless the app itself is.
    pub above: Vec<Member>,
}

/// A folder with a `package.json`.
#[derive(Debug)]
pub struct Member {
    /// From the lockfile's folder, with forward slashes.
    pub path: String,
    pub manifest: Manifest,
}

impl Project {
    pub fn load(folder: &Path, manifest: Manifest, found: &Found) -> Result<Project, Reason> {
        let lockfile = file::read(&found.path())
            .and_then(|text| Lockfile::parse(found.manager, &text.unwrap_or_default()))
            .map_err(Reason::in_file(found.file))?;

        let app = Member { path: relative(folder, &found.root), manifest };
        let mut above = Vec::new();
        for folder in folder.ancestors().skip(1).take_while(|it| it.starts_with(&found.root)) {
            let path = relative(folder, &found.root);
            let file = folder.join("package.json").display().to_string();
            let manifest = Manifest::read(folder).map_err(Reason::in_file(file))?;
            let manifest = manifest.or_else(|| path.is_empty().then(Manifest::default));
            above.extend(manifest.map(|manifest| Member { path, manifest }));
        }

        let root = &above.last().unwrap_or(&app).manifest;
        let settings = Settings::read(found, &lockfile.layout, root, &app.manifest)?;

        let workspaces = Workspaces::of(root);
        let is_covered = |member: &Member| match &lockfile.layout {
            _ if member.path.is_empty() => true,
            Layout::Folders(locked) => locked.folders.contains_key(&member.path),
            Layout::Graph(graph) if graph.is_berry => graph.workspace(&member.path).is_some(),
            Layout::Graph(_) => workspaces.contains(&member.path),
        };
        // A folder that installs nothing needs no entry: it gets what lies above it.
        if !is_covered(&app) && app.manifest.dependencies().next().is_some() {
            let (file, manager) = (found.file, found.manager);
            return Err(Reason::NotCovered { file, manager, folder: app.path });
        }
        above.retain(is_covered);
        Ok(Project { found: found.clone(), lockfile, settings, app, above })
    }

    /// The app and the folders above it, in the order in which Node searches them.
    pub fn members(&self) -> impl Iterator<Item = &Member> {
        std::iter::once(&self.app).chain(&self.above)
    }

    pub fn root(&self) -> &Member {
        self.above.last().unwrap_or(&self.app)
    }
}

fn relative(folder: &Path, root: &Path) -> String {
    let parts = folder.iter().skip(root.iter().count()).map(|part| part.to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}
