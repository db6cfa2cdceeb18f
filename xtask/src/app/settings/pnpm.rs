//! pnpm's settings: `pnpm-workspace.yaml` and, before version 11, `.npmrc` and `package.json`.

use super::install::{Linker, ManagerSettings, catalogs};
use super::values::{NPMRC, flag, one_of, only_keys, patterns, read_npmrc};
use crate::app::discover::LockfileLocation;
use crate::app::file::FileError;
use crate::app::lockfile::LockedFolders;
use crate::app::manifest::AppManifest;
use crate::app::overrides::Overrides;
use crate::app::unresolved::UnresolvedReason;
use crate::model::syntax::SyntaxNode;
use crate::npm::{PNPM_WORKSPACE, PnpmWorkspace};

const LINKERS: &[&str] = &["isolated", "hoisted", "pnp", "loaded"];
const HOISTING_LIMITS: &[&str] = &["none", "projects", "workspaces", "dependencies"];

/// What one file says of the layout of `node_modules`.
struct PnpmLayout<'a> {
    linker: Option<&'a str>,
    limits: Option<&'a str>,
    hoists_all: Option<bool>,
    public_hoist: Option<Vec<String>>,
}

pub fn read(
    found: &LockfileLocation,
    locked: &LockedFolders,
) -> Result<ManagerSettings, UnresolvedReason> {
    // Each project of a workspace may have a lockfile of its own, below the shared settings.
    let workspace = PnpmWorkspace::find(&found.root)
        .map_err(|error| UnresolvedReason::Settings(error.to_string()))?;
    let root = AppManifest::read(&workspace.folder).map(Option::unwrap_or_default);
    let root = root.map_err(UnresolvedReason::in_file("package.json"))?;
    let settings = &workspace.settings;
    let is_11_or_later = found.is_at_least(11) == Some(true)
        || locked.version == "13.0"
        || needs_version_12(settings);
    let (npmrc, package) = match is_11_or_later {
        true => (SyntaxNode::Null, &SyntaxNode::Null),
        false => {
            let mut npmrc = read_npmrc(&found.root)?;
            npmrc.fill_from(read_npmrc(&workspace.folder)?);
            (npmrc, root.tree())
        }
    };
    let in_workspace = || UnresolvedReason::in_file(PNPM_WORKSPACE);
    let own = PnpmLayout::in_workspace(&workspace).map_err(in_workspace())?;
    let older = PnpmLayout::in_npmrc(&npmrc).map_err(UnresolvedReason::in_file(NPMRC))?;

    let chosen = own.linker.or(older.linker);
    let linker = match (chosen, own.limits.or(older.limits)) {
        (Some("hoisted"), None | Some("none")) => Linker::Hoisted,
        (Some("hoisted"), Some("projects" | "workspaces")) => Linker::PartlyHoisted,
        _ => Linker::Isolated,
    };
    let public_hoist = match own.hoists_all.or(older.hoists_all) {
        Some(true) => Some(vec!["*".into()]),
        Some(false) => Some(Vec::new()),
        None => own.public_hoist.or(older.public_hoist),
    };
    // Before version 10, these were hoisted by default.
    let has_no_default = match &*locked.version {
        _ if is_11_or_later => Some(true),
        "9.0" => found.is_at_least(10),
        _ => Some(false),
    };
    let default = if has_no_default == Some(true) { &[][..] } else { &["*eslint*", "*prettier*"] };

    let catalog = section(settings, "catalog", "entries", &["mode", "unused", "defaultSaveTarget"]);
    let catalogs = catalog.and_then(|catalog| catalogs(catalog, settings.get("catalogs")));
    Ok(ManagerSettings {
        linker,
        loader: chosen.filter(|it| matches!(*it, "pnp" | "loaded")).map(Into::into),
        overrides: overrides(&workspace, package, &root, locked).map_err(in_workspace())?,
        catalogs: catalogs.map_err(in_workspace())?,
        chooses_public_hoist: public_hoist.as_ref().is_some_and(|it| !it.is_empty()),
        is_public_hoist_unsure: public_hoist.is_none() && has_no_default.is_none(),
        public_hoist: public_hoist.unwrap_or(default.iter().map(|&it| it.into()).collect()),
    })
}

fn needs_version_12(settings: &SyntaxNode) -> bool {
    let inner = [settings.get("overrides").get("rules"), settings.get("catalog").get("entries")];
    let outer = ["nodeLinker", "lockfile", "include"].map(|key| settings.get(key));
    inner.into_iter().chain(outer).any(SyntaxNode::is_map)
}

impl<'a> PnpmLayout<'a> {
    fn in_workspace(workspace: &'a PnpmWorkspace) -> Result<Self, FileError> {
        let needed = ["nodeLinker", "hoistingLimits", "shamefullyHoist", "publicHoistPattern"];
        if needed.iter().any(|key| workspace.is_in_a_package(key)) {
            return Err(FileError::UnknownSetting("include".into()));
        }
        let settings = &workspace.settings;
        // With these, the lockfile is not what gets installed where Node looks.
        one_of(settings, "modulesDir", &["node_modules"])?;
        one_of(settings, "gitBranchLockfile", &["false"])?;
        if settings.get("lockfile").text() == Some("false") {
            return Err(FileError::UnknownSetting("lockfile".into()));
        }
        let mut layout = PnpmLayout {
            linker: None,
            limits: one_of(settings, "hoistingLimits", HOISTING_LIMITS)?,
            hoists_all: flag(settings, "shamefullyHoist")?,
            public_hoist: patterns(settings, "publicHoistPattern")?,
        };
        match settings.get("nodeLinker") {
            map if map.is_map() => layout.add_linker_map(map)?,
            _ => layout.linker = one_of(settings, "nodeLinker", LINKERS)?,
        }
        Ok(layout)
    }

    /// What the map sets wins over the same setting beside it.
    fn add_linker_map(&mut self, map: &'a SyntaxNode) -> Result<(), FileError> {
        let unknown = || FileError::UnknownSetting("nodeLinker".into());
        only_keys(map, "nodeLinker", &["type", "hoist", "hoistingLimits", "excluded"])?;
        self.linker = Some(one_of(map, "type", LINKERS).ok().flatten().ok_or_else(unknown)?);
        self.limits = one_of(map, "hoistingLimits", HOISTING_LIMITS)?.or(self.limits);
        let hoist = map.get("hoist");
        if hoist.is_map() {
            only_keys(hoist, "nodeLinker.hoist", &["public", "private"])?;
            self.public_hoist = patterns(hoist, "public")?.or(self.public_hoist.take());
        } else if flag(map, "hoist")? == Some(false) {
            self.public_hoist = Some(Vec::new());
        }
        Ok(())
    }

    fn in_npmrc(npmrc: &'a SyntaxNode) -> Result<Self, FileError> {
        one_of(npmrc, "modules-dir", &["node_modules"])?;
        one_of(npmrc, "git-branch-lockfile", &["false"])?;
        one_of(npmrc, "lockfile", &["true"])?;
        Ok(PnpmLayout {
            linker: one_of(npmrc, "node-linker", LINKERS)?,
            limits: None,
            hoists_all: flag(npmrc, "shamefully-hoist")?,
            public_hoist: patterns(npmrc, "public-hoist-pattern")?,
        })
    }
}

fn overrides(
    workspace: &PnpmWorkspace,
    package: &SyntaxNode,
    root: &AppManifest,
    locked: &LockedFolders,
) -> Result<Overrides, FileError> {
    let settings = &workspace.settings;
    let configured = [
        section(settings, "overrides", "rules", &["unused"])?,
        package.get("pnpm").get("overrides"),
        package.get("resolutions"),
    ];
    // A hook, a config dependency or a project's own settings can replace the overrides. Then only
    // the lockfile shows them.
    let is_replaced = ["packageConfigs", "configDependencies", "pnpmfile"]
        .iter()
        .any(|key| !settings.get(key).is_null())
        || [".pnpmfile.cjs", ".pnpmfile.mjs"].iter().any(|it| workspace.folder.join(it).exists());
    let tables = if is_replaced { &[&locked.overrides][..] } else { &configured };
    let ignored = [settings, package.get("pnpm")].map(|it| it.get("ignoredOptionalDependencies"));
    let dropped = |name| (format!("{name}:optional"), SyntaxNode::Text("-".into()));
    let ignored = SyntaxNode::Map(ignored.iter().flat_map(|it| it.texts()).map(dropped).collect());
    Overrides::of_pnpm(&[&[&ignored], tables].concat(), &locked.overrides, root)
        .map_err(|key| FileError::UnknownSetting(format!("overrides.{key}")))
}

/// A table of packages, which from version 12 may lie under `inner`, beside some options.
fn section<'a>(
    settings: &'a SyntaxNode,
    key: &str,
    inner: &str,
    options: &[&str],
) -> Result<&'a SyntaxNode, FileError> {
    match settings.get(key) {
        table if table.get(inner).is_map() => {
            only_keys(table, key, &[options, &[inner]].concat())?;
            Ok(table.get(inner))
        }
        table if table.is_map() || table.is_null() => Ok(table),
        _ => Err(FileError::UnknownSetting(key.into())),
    }
}
