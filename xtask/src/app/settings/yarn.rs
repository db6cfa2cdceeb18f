//! The settings of yarn 1 (classic), and of yarn 2 and later (berry).

use std::path::Path;

use super::install::{Linker, ManagerSettings, catalogs};
use super::values::{self, one_of};
use crate::app::file::FileError;
use crate::app::manifest::AppManifest;
use crate::app::overrides::Overrides;
use crate::app::spec::split_last_package;
use crate::app::unresolved::UnresolvedReason;
use crate::model::syntax::{Syntax, SyntaxNode};

const YARNRC: &str = ".yarnrc.yml";

pub fn classic(root: &AppManifest, app: &AppManifest) -> ManagerSettings {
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

pub fn berry(
    folder: &Path,
    root: &AppManifest,
    app: &AppManifest,
) -> Result<ManagerSettings, UnresolvedReason> {
    let mut yarnrc = SyntaxNode::Null;
    for folder in folder.ancestors() {
        yarnrc.fill_from(values::read(folder, YARNRC, Syntax::Yaml)?);
    }
    let catalogs = catalogs(yarnrc.get("catalog"), yarnrc.get("catalogs"));
    Ok(ManagerSettings {
        linker: linker(&yarnrc, app).map_err(UnresolvedReason::in_file(YARNRC))?,
        overrides: Overrides::paths(root.get("resolutions").entries(), root),
        catalogs: catalogs.map_err(UnresolvedReason::in_file(YARNRC))?,
        ..ManagerSettings::default()
    })
}

fn linker(yarnrc: &SyntaxNode, app: &AppManifest) -> Result<Linker, FileError> {
    let limits = one_of(yarnrc, "nmHoistingLimits", &["none", "workspaces", "dependencies"])?;
    let limits = app.get("installConfig").get("hoistingLimits").text().or(limits);
    let fallback = one_of(yarnrc, "pnpFallbackMode", &["none", "dependencies-only", "all"])?;
    let is_loose = one_of(yarnrc, "pnpMode", &["strict", "loose"])? == Some("loose");
    Ok(match one_of(yarnrc, "nodeLinker", &["node-modules", "pnpm", "pnp"])? {
        Some("node-modules") if matches!(limits, None | Some("none")) => Linker::Hoisted,
        Some("node-modules") => Linker::PartlyHoisted,
        Some("pnpm") => Linker::Isolated,
        // A workspace falls back on the root's dependencies, or on all that could be hoisted.
        _ if fallback == Some("all") && is_loose => Linker::Hoisted,
        _ if fallback == Some("all") => Linker::Isolated,
        _ => Linker::Strict,
    })
}
