//! Everything on disk that decides what the app's folder gets.

use std::path::Path;

use super::discover::LockfileLocation;
use super::file;
use super::lockfile::{Lockfile, LockfileLayout};
use super::manifest::AppManifest;
use super::settings::ManagerSettings;
use super::spec::{Installed, Requirement};
use super::unresolved::{Staleness, UnresolvedReason};
use super::workspaces::WorkspaceGlobs;

/// What Node finds under a name: `None` when it finds nothing.
pub type Lookup = Result<Option<Installed>, UnresolvedReason>;

#[derive(Debug)]
pub struct InstallInputs {
    pub found: LockfileLocation,
    pub lockfile: Lockfile,
    pub settings: ManagerSettings,
    pub app: WorkspaceMember,
    /// The folders between the app and the lockfile that get a `node_modules`, nearest first. The
    /// last is the root, unless the app itself is.
    pub above: Vec<WorkspaceMember>,
}

/// A folder with a `package.json`.
#[derive(Debug)]
pub struct WorkspaceMember {
    /// From the lockfile's folder, with forward slashes.
    pub path: String,
    pub manifest: AppManifest,
}

impl InstallInputs {
    pub fn load(
        folder: &Path,
        manifest: AppManifest,
        found: &LockfileLocation,
    ) -> Result<InstallInputs, UnresolvedReason> {
        let lockfile = file::read(&found.path())
            .and_then(|text| Lockfile::parse(found.manager, &text.unwrap_or_default()))
            .map_err(UnresolvedReason::in_file(found.file))?;

        let app = WorkspaceMember { path: relative(folder, &found.root), manifest };
        let mut above = Vec::new();
        for folder in folder.ancestors().skip(1).take_while(|it| it.starts_with(&found.root)) {
            let path = relative(folder, &found.root);
            let file = folder.join("package.json").display().to_string();
            let manifest = AppManifest::read(folder).map_err(UnresolvedReason::in_file(file))?;
            let manifest = manifest.or_else(|| path.is_empty().then(AppManifest::default));
            above.extend(manifest.map(|manifest| WorkspaceMember { path, manifest }));
        }

        let root = &above.last().unwrap_or(&app).manifest;
        let settings = ManagerSettings::read(found, &lockfile.layout, root, &app.manifest)?;

        let workspaces = WorkspaceGlobs::of(root);
        let is_covered = |member: &WorkspaceMember| match &lockfile.layout {
            _ if member.path.is_empty() => true,
            LockfileLayout::Folders(locked) => locked.folders.contains_key(&member.path),
            LockfileLayout::Graph(graph) if graph.is_berry => {
                graph.workspace(&member.path).is_some()
            }
            LockfileLayout::Graph(_) => workspaces.contains(&member.path),
        };
        // A folder that installs nothing needs no entry: it gets what lies above it.
        if !is_covered(&app) && app.manifest.dependencies().next().is_some() {
            let (file, manager) = (found.file, found.manager);
            return Err(UnresolvedReason::NotCovered { file, manager, folder: app.path });
        }
        above.retain(is_covered);
        Ok(InstallInputs { found: found.clone(), lockfile, settings, app, above })
    }

    /// The app and the folders above it, in the order in which Node searches them.
    pub fn members(&self) -> impl Iterator<Item = &WorkspaceMember> {
        std::iter::once(&self.app).chain(&self.above)
    }

    pub fn root(&self) -> &WorkspaceMember {
        self.above.last().unwrap_or(&self.app)
    }

    /// The spec that the install follows where `member` declares `spec`, after catalogs and
    /// overrides. It is an error if that names no registry release.
    pub fn wanted<'a>(
        &'a self,
        member: &WorkspaceMember,
        name: &str,
        spec: &'a str,
    ) -> Result<&'a str, UnresolvedReason> {
        let spec = self.settings.through_catalog(name, spec)?;
        let replacement = self.settings.overrides.replacement(&member.manifest, name, spec);
        from_registry(name, self.settings.through_catalog(name, replacement.unwrap_or(spec))?)
    }

    /// `source`, if installing `wanted` could have given it.
    pub fn unless_stale(&self, name: &str, wanted: &str, source: Option<&Installed>) -> Lookup {
        match source {
            None => Err(self.stale(Staleness::Missing(format!("{name}@{wanted}")))),
            Some(source @ Installed::Release { name: real, version })
                if !Requirement::parse(name, wanted).accepts(source) =>
            {
                let (locked, wanted) = (format!("{real}@{version}"), wanted.into());
                Err(self.stale(Staleness::Differs { locked, wanted }))
            }
            Some(source) => Ok(Some(source.clone())),
        }
    }

    /// `source`, which no manifest of the app declares, unless an override has since ruled it out.
    pub fn unless_overridden(&self, name: &str, source: &Installed) -> Lookup {
        let Some(spec) = self.settings.overrides.blanket(name) else {
            return Ok(Some(source.clone()));
        };
        let wanted = from_registry(name, self.settings.through_catalog(name, spec)?)?;
        self.unless_stale(name, wanted, Some(source))
    }

    pub fn stale(&self, staleness: Staleness) -> UnresolvedReason {
        UnresolvedReason::Stale { file: self.found.file, manager: self.found.manager, staleness }
    }
}

/// `spec`, if it names a registry release.
pub fn from_registry<'a>(name: &str, spec: &'a str) -> Result<&'a str, UnresolvedReason> {
    match Requirement::parse(name, spec) {
        Requirement::Release { .. } => Ok(spec),
        Requirement::Other(origin) => Err(UnresolvedReason::NotFromRegistry(origin)),
    }
}

fn relative(folder: &Path, root: &Path) -> String {
    let parts = folder.iter().skip(root.iter().count()).map(|part| part.to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}
