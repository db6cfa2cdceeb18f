//! The package manager's settings that change what a folder gets.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use globset::Glob;
use nodejs_semver::Range;

use super::discover::LockfileLocation;
use super::file::{self, FileError};
use super::lockfile::{LockedFolders, LockfileLayout};
use super::manager::PackageManager;
use super::manifest::AppManifest;
use super::overrides::Overrides;
use super::spec::split_last_package;
use super::syntax::{self, Syntax, SyntaxNode};
use super::unresolved::UnresolvedReason;
use crate::npm::ini;

const PNPM_WORKSPACE: &str = "pnpm-workspace.yaml";

#[derive(Debug, Default)]
pub struct ManagerSettings {
    pub linker: Linker,
    pub overrides: Overrides,
    /// Specs by catalog and package name.
    catalogs: HashMap<(String, String), String>,
    /// Globs of the names that an isolated install puts at the root all the same.
    public_hoist: Vec<String>,
}

/// Which packages a folder can load without declaring them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Linker {
    /// Whatever was hoisted into it or above it.
    #[default]
    Hoisted,
    /// The same, but settings hold some packages back from the root.
    PartlyHoisted,
    /// What the folders above it declare.
    Isolated,
    /// None: yarn's Plug'n'Play.
    Strict,
}

impl ManagerSettings {
    pub fn read(
        found: &LockfileLocation,
        layout: &LockfileLayout,
        root: &AppManifest,
        app: &AppManifest,
    ) -> Result<ManagerSettings, UnresolvedReason> {
        match (layout, found.manager) {
            (LockfileLayout::Graph(graph), _) if graph.is_berry => berry(&found.root, root, app),
            (LockfileLayout::Graph(_), _) => Ok(classic(root, app)),
            (LockfileLayout::Folders(locked), PackageManager::Pnpm) => {
                pnpm(&found.root, root, locked)
            }
            (LockfileLayout::Folders(locked), PackageManager::Bun) => {
                bun(&found.root, root, locked)
            }
            (LockfileLayout::Folders(_), _) => Ok(ManagerSettings {
                overrides: Overrides::nested(&[root.get("overrides")], root),
                ..ManagerSettings::default()
            }),
        }
    }

    /// `spec` itself, or the entry of the catalog that it names.
    pub fn through_catalog<'a>(
        &'a self,
        name: &str,
        spec: &'a str,
    ) -> Result<&'a str, UnresolvedReason> {
        let Some(catalog) = spec.strip_prefix("catalog:").map(str::trim) else { return Ok(spec) };
        let catalog = if catalog.is_empty() { "default" } else { catalog };
        let entry = self.catalogs.get(&(catalog.into(), name.into()));
        entry.map(String::as_str).ok_or_else(|| UnresolvedReason::NotInCatalog(spec.into()))
    }

    /// Whether an isolated install puts `name` at the root though nothing there declares it.
    pub fn hoists_publicly(&self, name: &str) -> bool {
        let deciding = self.public_hoist.iter().rfind(|pattern| {
            Glob::new(pattern.trim_start_matches('!'))
                .is_ok_and(|glob| glob.compile_matcher().is_match(name))
        });
        deciding.is_some_and(|pattern| !pattern.starts_with('!'))
    }
}

fn classic(root: &AppManifest, app: &AppManifest) -> ManagerSettings {
    let holds_back = [root, app].iter().any(|it| !it.get("workspaces").get("nohoist").is_null());
    // Yarn 1 puts a hidden package above each workspace, so a path must start with `**` to reach
    // one.
    let reaches_workspaces = |(path, _): &&(String, SyntaxNode)| {
        path.starts_with("**/") || split_last_package(path).0.is_empty()
    };
    let resolutions = root.get("resolutions").entries().iter().filter(reaches_workspaces);
    ManagerSettings {
        linker: if holds_back { Linker::PartlyHoisted } else { Linker::Hoisted },
        overrides: Overrides::paths(resolutions, root),
        ..ManagerSettings::default()
    }
}

fn berry(
    folder: &Path,
    root: &AppManifest,
    app: &AppManifest,
) -> Result<ManagerSettings, UnresolvedReason> {
    let yarnrc = read(folder, ".yarnrc.yml", |text| syntax::parse(Syntax::Yaml, text))?;
    let limits = app.get("installConfig").get("hoistingLimits").text();
    let limits = limits.or(yarnrc.get("nmHoistingLimits").text()).unwrap_or("none");
    let linker = match yarnrc.get("nodeLinker").text() {
        Some("node-modules") if limits == "none" => Linker::Hoisted,
        Some("node-modules") => Linker::PartlyHoisted,
        Some("pnpm") => Linker::Isolated,
        _ => Linker::Strict,
    };
    let overrides = Overrides::paths(root.get("resolutions").entries(), root);
    Ok(ManagerSettings {
        linker,
        overrides,
        catalogs: catalogs(&[&yarnrc]),
        ..ManagerSettings::default()
    })
}

fn pnpm(
    folder: &Path,
    root: &AppManifest,
    locked: &LockedFolders,
) -> Result<ManagerSettings, UnresolvedReason> {
    // Each project of a workspace may have a lockfile of its own, below the shared settings.
    let top =
        folder.ancestors().find(|above| above.join(PNPM_WORKSPACE).exists()).unwrap_or(folder);
    let workspace = read(top, PNPM_WORKSPACE, |text| syntax::parse(Syntax::Yaml, text))?;
    // From version 11, pnpm takes none of this from .npmrc or package.json.
    let version =
        root.package_manager().and_then(|(_, version)| Range::parse(version?).ok()?.min_version());
    let (npmrc, package) = match version.is_some_and(|version| version.major() >= 11) {
        true => (BTreeMap::new(), &SyntaxNode::Null),
        false => (read(top, ".npmrc", |text| Ok(ini::parse(text)))?, root.tree()),
    };
    let setting = |in_workspace: &str, in_npmrc: &str| -> Vec<&str> {
        let lines = npmrc.get(in_npmrc).into_iter().flat_map(|value| value.lines());
        workspace.get(in_workspace).texts().chain(lines).collect()
    };
    let hoists_all = setting("nodeLinker", "node-linker").first() == Some(&"hoisted")
        || setting("shamefullyHoist", "shamefully-hoist").first() == Some(&"true");
    let public_hoist = match hoists_all {
        true => vec!["*"],
        false => setting("publicHoistPattern", "public-hoist-pattern"),
    };

    let configured = [
        workspace.get("overrides"),
        package.get("pnpm").get("overrides"),
        package.get("resolutions"),
    ];
    let overrides = if top == folder { &configured[..] } else { &[&locked.overrides] };
    Ok(ManagerSettings {
        linker: Linker::Isolated,
        overrides: Overrides::nested(overrides, root),
        catalogs: catalogs(&[&workspace]),
        public_hoist: public_hoist.into_iter().map(Into::into).collect(),
    })
}

fn bun(
    folder: &Path,
    root: &AppManifest,
    locked: &LockedFolders,
) -> Result<ManagerSettings, UnresolvedReason> {
    let bunfig: SyntaxNode = read(folder, "bunfig.toml", |text| {
        toml::from_str(text).map_err(|error| FileError::Malformed(error.message().into()))
    })?;
    let install = bunfig.get("install");
    let linker = install.get("linker").text();
    let is_isolated = linker.map_or(locked.isolated_by_default, |linker| linker == "isolated");
    let overrides = match root.get("overrides") {
        SyntaxNode::Null => Overrides::paths(root.get("resolutions").entries(), root),
        overrides => Overrides::nested(&[overrides], root),
    };
    Ok(ManagerSettings {
        linker: if is_isolated { Linker::Isolated } else { Linker::Hoisted },
        overrides,
        catalogs: catalogs(&[root.tree(), root.get("workspaces")]),
        public_hoist: install.get("publicHoistPattern").texts().map(Into::into).collect(),
    })
}

/// A settings file, which counts as empty if there is none.
fn read<T: Default>(
    folder: &Path,
    name: &str,
    parse: impl FnOnce(&str) -> Result<T, FileError>,
) -> Result<T, UnresolvedReason> {
    let text = file::read(&folder.join(name));
    text.and_then(|text| text.map_or(Ok(T::default()), |text| parse(&text)))
        .map_err(UnresolvedReason::in_file(name))
}

fn catalogs(holders: &[&SyntaxNode]) -> HashMap<(String, String), String> {
    let mut specs = HashMap::new();
    for holder in holders {
        let named = holder.get("catalogs").entries().iter().map(|(name, it)| (name.as_str(), it));
        for (catalog, entries) in named.chain([("default", holder.get("catalog"))]) {
            let entry = |(name, spec): (&str, &str)| ((catalog.into(), name.into()), spec.into());
            specs.extend(entries.pairs().map(entry));
        }
    }
    specs
}
