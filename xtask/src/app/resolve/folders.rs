//! Node's search through the folders that npm, pnpm and bun record.

use crate::app::inputs::{InstallInputs, Lookup, WorkspaceMember};
use crate::app::lockfile::{LockedFolder, LockedFolders};
use crate::app::manager::PackageManager;
use crate::app::manifest::{DEV_FIRST, DEV_LAST};
use crate::app::settings::Linker;
use crate::app::spec::Installed;
use crate::app::unresolved::{Staleness, UnresolvedReason};
use crate::model::app_release::AppRelease;

/// The override with which pnpm drops a dependency.
const DROPPED: &str = "-";

pub fn look_up(inputs: &InstallInputs, locked: &LockedFolders, name: &str) -> Lookup {
    let is_pnpm = inputs.found.manager == PackageManager::Pnpm;
    // pnpm's lockfile does not show where it hoists to.
    let is_hoisted = inputs.settings.linker == Linker::Hoisted && !is_pnpm;
    let members: Vec<(&WorkspaceMember, Option<&LockedFolder>)> =
        inputs.members().map(|member| (member, locked.folders.get(&member.path))).collect();

    // Copies that pnpm may have hoisted nearer to the app than the folder that is being searched.
    let mut nearer: Vec<&Installed> = Vec::new();
    for (depth, &(member, folder)) in members.iter().enumerate() {
        let recorded = folder.and_then(|folder| folder.recorded.get(name));
        let own = installed(folder, name);
        let nearest = members[depth..].iter().find_map(|&(_, it)| installed(it, name));
        let source = match inputs.found.manager {
            PackageManager::Pnpm => own,
            PackageManager::Npm | PackageManager::Yarn => nearest,
            // Bun hoists to the root with no regard for the workspaces in between.
            PackageManager::Bun => own.or_else(|| installed(locked.folders.get(""), name)),
        };
        let declared = member.manifest.declared(name, if is_pnpm { DEV_LAST } else { DEV_FIRST });
        let installed_peer = member.manifest.peer(name).filter(|_| source.is_some());
        // pnpm links only the commands of a tool, unless it hoists.
        let is_tool = member.manifest.get("dependenciesMeta").get(name).get("tool").is_true();
        match (declared.or(installed_peer), own) {
            _ if is_tool && is_pnpm && !inputs.settings.linker.hoists() => {}
            (Some(spec), _) => {
                let wanted = inputs.wanted(member, name, spec)?;
                if wanted == DROPPED && recorded.is_none() {
                    nearer.extend(hoisted_into(inputs, member, name));
                    continue;
                }
                // pnpm installs afresh after any change of a spec, and records a catalog by name.
                let is_changed = |it: &&String| *it != wanted && !it.starts_with("catalog:");
                if let Some(recorded) = recorded.filter(is_changed).filter(|_| is_pnpm) {
                    let (locked, wanted) = (recorded.clone(), wanted.into());
                    return Err(inputs.stale(Staleness::Differs { locked, wanted }));
                }
                let source = inputs.unless_stale(name, wanted, source)?;
                if nearer.iter().any(|&copy| Some(copy) != source.as_ref()) {
                    return Err(UnresolvedReason::HoistingUnknown);
                }
                return Ok(if is_hoisted { nearest.cloned() } else { source });
            }
            (None, _) if recorded.is_some() => return Err(inputs.stale(Staleness::Removed)),
            (None, Some(source)) if is_hoisted => return inputs.unless_overridden(name, source),
            (None, _) => {
                nearer.extend(hoisted_into(inputs, member, name));
                if inputs.settings.linker == Linker::PartlyHoisted && !nearer.is_empty() {
                    return hoisted_within_limit(inputs, member, name, &nearer);
                }
            }
        }
    }
    match inputs.settings.linker {
        Linker::PartlyHoisted => Ok(None),
        _ => publicly_hoisted(inputs, name),
    }
}

/// What a member gets when pnpm hoists no further than into it. A package that the root has too may
/// keep its dependencies below itself, so a copy is certain only if another way leads to it.
fn hoisted_within_limit(
    inputs: &InstallInputs,
    member: &WorkspaceMember,
    name: &str,
    copies: &[&Installed],
) -> Lookup {
    let is_own = |name: &str| inputs.root().manifest.declared(name, DEV_LAST).is_none();
    let certain =
        inputs.pnpm_graph.iter().flat_map(|it| it.copies_below(&member.path, name, is_own)).next();
    match certain {
        Some(source) if copies.iter().all(|&copy| copy == source) => {
            inputs.unless_overridden(name, source)
        }
        _ => Err(UnresolvedReason::HoistingUnknown),
    }
}

/// The copies of `name` that pnpm may hoist into a member's own `node_modules`. Unless settings
/// limit hoisting, a package with one copy goes to the root and takes its dependencies along.
fn hoisted_into<'a>(
    inputs: &'a InstallInputs,
    member: &WorkspaceMember,
    name: &str,
) -> Vec<&'a Installed> {
    // A limit keeps what the root's dependencies need below them.
    let Some(graph) = inputs
        .pnpm_graph
        .as_ref()
        .filter(|_| inputs.settings.linker.hoists() && !member.path.is_empty())
    else {
        return Vec::new();
    };
    let is_limited = inputs.settings.linker == Linker::PartlyHoisted;
    graph.copies_below(&member.path, name, |name| is_limited || !graph.has_one_copy(name))
}

fn installed<'a>(folder: Option<&'a LockedFolder>, name: &str) -> Option<&'a Installed> {
    folder?.installed.get(name)
}

/// What pnpm's hoisting, or a pattern in an isolated install, lifts to the root.
/// The lockfile does not record that.
fn publicly_hoisted(inputs: &InstallInputs, name: &str) -> Lookup {
    let release =
        |it: &AppRelease| Installed::Release { name: name.into(), version: it.version.clone() };
    let copies: Vec<Installed> = match &inputs.pnpm_graph {
        Some(graph) => graph.copies(name).cloned().collect(),
        None => inputs.lockfile.locked(name).iter().map(release).collect(),
    };
    let is_all_hoisted = inputs.pnpm_graph.is_some() && inputs.settings.linker.hoists();
    match &copies[..] {
        [] => Ok(None),
        _ if !is_all_hoisted && !inputs.settings.hoists_publicly(name)? => Ok(None),
        [only] => inputs.unless_overridden(name, only),
        _ => Err(UnresolvedReason::HoistingUnknown),
    }
}
