//! Everything on disk that decides what the app's folder gets.

use std::path::Path;

use super::discover::LockfileLocation;
use super::file;
use super::lockfile::{Lockfile, LockfileLayout, PnpmGraph};
use super::manager::PackageManager;
use super::manifest::AppManifest;
use super::overrides::OverrideRule;
use super::settings::{self, ManagerSettings};
use super::spec::{Installed, Requirement, split_registry};
use super::unresolved::{Staleness, UnresolvedReason};
use super::workspaces::WorkspaceGlobs;

/// What Node finds under a name: `None` when it finds nothing.
pub type Lookup = Result<Option<Installed>, UnresolvedReason>;

#[derive(Debug)]
pub struct InstallInputs {
    pub found: LockfileLocation,
    pub lockfile: Lockfile,
    /// Only where pnpm hoists.
    pub pnpm_graph: Option<PnpmGraph>,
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
        let in_lockfile = || UnresolvedReason::in_file(found.file);
        let text = file::read(&found.path()).map_err(in_lockfile())?.unwrap_or_default();
        let lockfile = Lockfile::parse(found.manager, &text).map_err(in_lockfile())?;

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
        let settings = settings::read(found, &lockfile.layout, root, &app.manifest)?;
        let is_hoisted_by_pnpm = found.manager == PackageManager::Pnpm
            && (settings.linker.hoists() || settings.chooses_public_hoist);
        let pnpm_graph = is_hoisted_by_pnpm.then(|| PnpmGraph::parse(&text));
        let pnpm_graph = pnpm_graph.transpose().map_err(in_lockfile())?;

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
        Ok(InstallInputs { found: found.clone(), lockfile, pnpm_graph, settings, app, above })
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
        let listed = self.settings.through_catalog(name, spec)?;
        let rules = self.settings.overrides.matching(&member.manifest, name, listed);
        let replacement = |rule: &&'a OverrideRule| self.settings.through_catalog(name, &rule.spec);
        let mut wanted = rules.first().map_or(Ok(listed), replacement)?;
        // How pnpm ranks its rules changes with its version. Where they are all as they were at
        // the install, the lockfile shows which one won, if any.
        if let LockfileLayout::Folders(locked) = &self.lockfile.layout
            && let Some(recorded) =
                locked.folders.get(&member.path).and_then(|it| it.recorded.get(name))
            && rules.iter().all(|rule| rule.is_locked)
        {
            let mut specs = rules.iter().flat_map(replacement);
            wanted = specs.find(|it| it == recorded).unwrap_or(match recorded == spec {
                true => listed,
                false => wanted,
            });
        }
        self.unless_foreign(name, wanted)
    }

    /// `spec`, if it names a registry release.
    pub fn unless_foreign<'a>(
        &self,
        name: &str,
        spec: &'a str,
    ) -> Result<&'a str, UnresolvedReason> {
        match self.requirement(name, spec) {
            Requirement::Release { .. } => Ok(spec),
            Requirement::Other(origin) => Err(UnresolvedReason::NotFromRegistry(origin)),
        }
    }

    fn requirement(&self, name: &str, spec: &str) -> Requirement {
        match split_registry(spec).filter(|_| self.found.manager == PackageManager::Pnpm) {
            Some((_, rest)) => Requirement::parse(name, &format!("npm:{rest}")),
            None => Requirement::parse(name, spec),
        }
    }

    /// `source`, if installing `wanted` could have given it.
    pub fn unless_stale(&self, name: &str, wanted: &str, source: Option<&Installed>) -> Lookup {
        match source {
            None => Err(self.stale(Staleness::Missing(format!("{name}@{wanted}")))),
            Some(source @ Installed::Release { name: real, version })
                if !self.requirement(name, wanted).accepts(source) =>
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
        let wanted = self.unless_foreign(name, self.settings.through_catalog(name, spec)?)?;
        self.unless_stale(name, wanted, Some(source))
    }

    pub fn stale(&self, staleness: Staleness) -> UnresolvedReason {
        UnresolvedReason::Stale { file: self.found.file, manager: self.found.manager, staleness }
    }
}

pub fn relative(folder: &Path, root: &Path) -> String {
    let parts = folder.iter().skip(root.iter().count()).map(|part| part.to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}
