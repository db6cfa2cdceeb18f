//! Follows what the manifests ask for through the lockfile, as Node would search the folders.

mod folders;
mod graph;

use nodejs_semver::Version;

use super::inputs::InstallInputs;
use super::lockfile::LockfileLayout;
use super::manifest::DEV_LAST;
use super::spec::Installed;
use super::unresolved::UnresolvedReason;

/// The registry release that `require(name)` gives in the app's folder.
pub fn version(inputs: &InstallInputs, name: &str) -> Result<Version, UnresolvedReason> {
    let source = match &inputs.lockfile.layout {
        LockfileLayout::Folders(locked) => folders::look_up(inputs, locked, name),
        LockfileLayout::Graph(graph) => graph::look_up(inputs, graph, name),
    };
    match source? {
        Some(Installed::Release { name: real, version }) if real == name => Ok(version),
        Some(Installed::Release { name: real, .. }) => Err(UnresolvedReason::Alias(real)),
        Some(Installed::Other(origin)) => Err(UnresolvedReason::NotFromRegistry(origin)),
        None if inputs.app.manifest.peer(name).is_some() => Err(UnresolvedReason::PeerNotInstalled),
        None if inputs.lockfile.locked(name).is_empty() => Err(UnresolvedReason::Absent),
        None => Err(UnresolvedReason::OutOfReach),
    }
}

/// `found` is where Node's own search leads. A loader is known to agree only on what the app
/// declares, and on what is not installed at all.
pub fn unless_behind_loader(
    inputs: &InstallInputs,
    name: &str,
    found: Result<Version, UnresolvedReason>,
) -> Result<Version, UnresolvedReason> {
    let manifest = &inputs.app.manifest;
    let is_declared = manifest.declared(name, DEV_LAST).or(manifest.peer(name)).is_some();
    match (&inputs.settings.loader, &found) {
        (Some(loader), Ok(_) | Err(UnresolvedReason::OutOfReach)) if !is_declared => {
            Err(UnresolvedReason::BehindLoader(loader.clone()))
        }
        _ => found,
    }
}
