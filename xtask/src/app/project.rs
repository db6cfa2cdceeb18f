//! A package folder with its lockfile, and the project around it, which Node searches next.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use nodejs_semver::Version;

use super::discover::{self, LockfileLocation};
use super::inputs::{InstallInputs, relative};
use super::lockfile::LockfileLayout;
use super::manager::PackageManager;
use super::manifest::AppManifest;
use super::patches::AppPatches;
use super::resolve;
use super::settings::Linker;
use super::unresolved::UnresolvedReason;
use super::workspaces::WorkspaceGlobs;
use crate::model::app_release::{AppRelease, ReleaseOrigin};
use crate::npm::{ManagerDialect, PNPM_WORKSPACE};

#[derive(Debug)]
pub struct LockedProject {
    pub folder: PathBuf,
    pub found: Option<LockfileLocation>,
    inputs: Result<InstallInputs, UnresolvedReason>,
    /// Read only when a name is not found here.
    outer: OnceLock<Option<Box<LockedProject>>>,
    /// Read on first use.
    patches: OnceLock<AppPatches>,
}

impl LockedProject {
    pub fn load(folder: PathBuf, manifest: AppManifest) -> LockedProject {
        let found = discover::governing_lockfile(&folder);
        let inputs = found.clone().and_then(|found| {
            let inputs = InstallInputs::load(&folder, manifest, &found)?;
            Ok(as_workspace_member(&folder, &inputs).unwrap_or(inputs))
        });
        let found = inputs.as_ref().map_or(found.ok(), |inputs| Some(inputs.found.clone()));
        LockedProject::new(folder, found, inputs)
    }

    fn new(
        folder: PathBuf,
        found: Option<LockfileLocation>,
        inputs: Result<InstallInputs, UnresolvedReason>,
    ) -> LockedProject {
        LockedProject { folder, found, inputs, outer: OnceLock::new(), patches: OnceLock::new() }
    }

    pub fn is_readable(&self) -> bool {
        self.inputs.is_ok()
    }

    pub fn patches(&self) -> &AppPatches {
        self.patches.get_or_init(|| self.inputs.as_ref().map(AppPatches::read).unwrap_or_default())
    }

    /// This project, or the one around it if the app gets `name` from there.
    pub fn supplier(&self, name: &str) -> &LockedProject {
        let is_outer = self.locked_here(name).is_empty() && !self.locked(name).is_empty();
        is_outer.then(|| self.outer()).flatten().map_or(self, |outer| outer.supplier(name))
    }

    pub fn resolve(&self, name: &str) -> Result<Version, UnresolvedReason> {
        let own = self.resolve_here(name);
        let outer = self.outer_if_absent(&own).map(|outer| outer.resolve(name));
        let says_nothing =
            |it: &UnresolvedReason| it.is_absent() || *it == UnresolvedReason::NoLockfile;
        let found = outer.filter(|outer| !outer.as_ref().is_err_and(says_nothing)).unwrap_or(own);
        match &self.inputs {
            Ok(inputs) => resolve::unless_behind_loader(inputs, name, found),
            Err(_) => found,
        }
    }

    /// The releases of `name` in the lockfile. If it has none, those of the project around it, where
    /// that supplies the name or is the same workspace.
    pub fn locked(&self, name: &str) -> &[AppRelease] {
        let own = self.locked_here(name);
        let is_relevant = |outer: &&LockedProject| {
            outer.resolve(name).is_ok()
                || outer.folder.ancestors().any(|it| it.join(PNPM_WORKSPACE).exists())
        };
        let outer = own.is_empty().then(|| self.outer()).flatten();
        outer.filter(is_relevant).map_or(own, |outer| outer.locked(name))
    }

    /// The entry of one release. It is the outer project's if that is where the app loads it from.
    pub fn release(&self, name: &str, version: &Version) -> Option<&AppRelease> {
        self.locked(name).iter().find(|release| release.version == *version).or_else(|| {
            let outer = self.outer_if_absent(&self.resolve_here(name))?;
            outer.release(name, version).filter(|_| outer.resolve(name).as_ref() == Ok(version))
        })
    }

    /// The releases that say where `name` comes from. pnpm can lock one name from several
    /// registries, and then the one that the app loads decides.
    pub fn releases_to_follow(&self, name: &str) -> Vec<AppRelease> {
        let releases = self.locked(name);
        let mut origins = releases.iter().flat_map(|release| &release.origins);
        if origins.any(|origin| matches!(origin, ReleaseOrigin::Named(_)))
            && let Ok(loaded) = self.resolve(name)
        {
            return Vec::from_iter(self.release(name, &loaded).cloned());
        }
        releases.to_vec()
    }

    /// The servers that the lockfile shows only a scope's route to lead to, and that supply `name`
    /// or, if the app lacks it, its scope.
    pub fn private_servers(&self, name: &str) -> Vec<String> {
        let (Some((scope, _)), Ok(inputs)) = (name.split_once('/'), &self.inputs) else {
            return Vec::new();
        };
        let own = self.locked_here(name);
        let mut servers = inputs.lockfile.releases.servers_of_scope(scope);
        if own.is_empty() && servers.is_empty() {
            return self.outer().map_or(Vec::new(), |outer| outer.private_servers(name));
        }
        servers.retain(|server| {
            own.is_empty() || own.iter().flat_map(AppRelease::servers).any(|it| it == *server)
        });
        servers.into_iter().map(Into::into).collect()
    }

    /// Whose settings name the registries. Where the lockfile does not say, a file of settings does.
    pub fn dialect(&self) -> ManagerDialect {
        let has = |file: &str| self.folder.ancestors().any(|folder| folder.join(file).exists());
        let layout = self.inputs.as_ref().ok().map(|inputs| &inputs.lockfile.layout);
        match (&self.found, layout) {
            (_, Some(LockfileLayout::Graph(graph))) if graph.is_berry => ManagerDialect::YarnBerry,
            (_, Some(LockfileLayout::Graph(_))) => ManagerDialect::YarnClassic,
            (Some(found), _) if found.manager == PackageManager::Npm => ManagerDialect::Npm,
            (Some(found), _) if found.manager == PackageManager::Bun => ManagerDialect::Bun,
            (Some(found), _) if found.manager == PackageManager::Pnpm => {
                let is_old = matches!(layout, Some(LockfileLayout::Folders(it)) if it.version.starts_with('6'));
                ManagerDialect::Pnpm {
                    is_11_or_later: found.is_at_least(11).or(is_old.then_some(false)),
                }
            }
            _ if has(".yarnrc.yml") => ManagerDialect::YarnBerry,
            (None, _) if has(PNPM_WORKSPACE) => ManagerDialect::Pnpm { is_11_or_later: None },
            (None, _) if has("bunfig.toml") => ManagerDialect::Bun,
            // It reads the `.npmrc` of every folder above, one of which is the workspace's.
            _ => ManagerDialect::YarnClassic,
        }
    }

    fn locked_here(&self, name: &str) -> &[AppRelease] {
        self.inputs.as_ref().map_or(&[], |inputs| inputs.lockfile.locked(name))
    }

    fn resolve_here(&self, name: &str) -> Result<Version, UnresolvedReason> {
        resolve::version(self.inputs.as_ref().map_err(Clone::clone)?, name)
    }

    fn outer_if_absent(&self, own: &Result<Version, UnresolvedReason>) -> Option<&LockedProject> {
        own.as_ref().is_err_and(UnresolvedReason::is_absent).then(|| self.outer())?
    }

    fn outer(&self) -> Option<&LockedProject> {
        let load = || {
            let inputs =
                self.inputs.as_ref().ok().filter(|it| it.settings.linker != Linker::Strict)?;
            let folder = discover::enclosing_package(&inputs.found.root)?.to_owned();
            Some(Box::new(match AppManifest::read(&folder) {
                Ok(manifest) => LockedProject::load(folder, manifest.unwrap_or_default()),
                Err(error) => {
                    let file = folder.join("package.json").display().to_string();
                    let inputs = Err(UnresolvedReason::File { file, error });
                    LockedProject::new(folder, None, inputs)
                }
            }))
        };
        self.outer.get_or_init(load).as_deref()
    }
}

/// The inputs under a workspace's lockfile, if that installs the folder. The manager then ignores
/// a lockfile of its own that was left in a member. Yarn berry takes one for a separate project.
fn as_workspace_member(folder: &Path, own: &InstallInputs) -> Option<InstallInputs> {
    let LockfileLocation { manager, root, .. } = &own.found;
    if matches!(&own.lockfile.layout, LockfileLayout::Graph(graph) if graph.is_berry) {
        return None;
    }
    let found =
        discover::governing_lockfile(root.parent()?).ok().filter(|it| it.manager == *manager)?;
    let path = relative(root, &found.root);
    let may_be_member = match manager {
        PackageManager::Pnpm => {
            found.root.join(PNPM_WORKSPACE).exists() && !root.join(PNPM_WORKSPACE).exists()
        }
        _ => WorkspaceGlobs::of(&AppManifest::read(&found.root).ok()??).contains(&path),
    };
    let manifest = AppManifest::read(folder).ok().flatten().filter(|_| may_be_member)?;
    let inputs = InstallInputs::load(folder, manifest, &found).ok()?;
    let is_member = inputs.members().any(|member| member.path == path)
        && !matches!(&inputs.lockfile.layout, LockfileLayout::Folders(it) if !it.folders.contains_key(&path));
    is_member.then_some(inputs)
}
