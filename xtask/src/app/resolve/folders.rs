//! Node's search through the folders that npm, pnpm and bun record.

use super::Lookup;
use crate::app::Manager;
use crate::app::lockfile::{Folder, Folders};
use crate::app::manifest::{DEV_FIRST, DEV_LAST};
use crate::app::project::{Member, Project};
use crate::app::settings::Linker;
use crate::app::spec::Source;
use crate::app::unresolved::{Reason, Staleness};

/// The override with which pnpm drops a dependency.
const DROPPED: &str = "-";

pub fn look_up(project: &Project, locked: &Folders, name: &str) -> Lookup {
    let is_pnpm = project.found.manager == Manager::Pnpm;
    let is_hoisted = project.settings.linker == Linker::Hoisted;
    let members: Vec<(&Member, Option<&Folder>)> =
        project.members().map(|member| (member, locked.folders.get(&member.path))).collect();

    for (depth, &(member, folder)) in members.iter().enumerate() {
        let recorded = folder.and_then(|folder| folder.recorded.get(name));
        let own = installed(folder, name);
        let nearest = members[depth..].iter().find_map(|&(_, it)| installed(it, name));
        let source = match project.found.manager {
            Manager::Pnpm => own,
            Manager::Npm => nearest,
            // Bun hoists to the root with no regard for the workspaces in between.
            _ => own.or_else(|| installed(locked.folders.get(""), name)),
        };
        let declared = member.manifest.declared(name, if is_pnpm { DEV_LAST } else { DEV_FIRST });
        let installed_peer = member.manifest.peer(name).filter(|_| source.is_some());
        match (declared.or(installed_peer), own) {
            (Some(spec), _) => {
                let wanted = project.wanted(member, name, spec)?;
                if wanted == DROPPED && recorded.is_none() {
                    continue;
                }
                // pnpm installs afresh after any change of a spec, and records a catalog by name.
                let is_changed = |it: &&String| *it != wanted && !it.starts_with("catalog:");
                if let Some(recorded) = recorded.filter(is_changed).filter(|_| is_pnpm) {
                    let (locked, wanted) = (recorded.clone(), wanted.into());
                    return Err(project.stale(Staleness::Differs { locked, wanted }));
                }
                let source = project.fresh(name, wanted, source)?;
                return Ok(if is_hoisted { nearest.cloned() } else { source });
            }
            (None, _) if recorded.is_some() => return Err(project.stale(Staleness::Removed)),
            (None, Some(source)) if is_hoisted => return project.hoisted(name, source),
            (None, _) => {}
        }
    }
    publicly_hoisted(project, name)
}

fn installed<'a>(folder: Option<&'a Folder>, name: &str) -> Option<&'a Source> {
    folder?.installed.get(name)
}

/// What settings lift to the root of an isolated install. The lockfile does not record that.
fn publicly_hoisted(project: &Project, name: &str) -> Lookup {
    match project.lockfile.locked(name) {
        [] => Ok(None),
        _ if !project.settings.hoists_publicly(name) => Ok(None),
        [only] => {
            let source = Source::Registry { name: name.into(), version: only.version.clone() };
            project.hoisted(name, &source)
        }
        _ => Err(Reason::HoistingUnknown),
    }
}
