//! Follows what the manifests ask for through the lockfile, as Node would search the folders.

mod folders;
mod graph;

use nodejs_semver::Version;

use super::inputs::InstallInputs;
use super::lockfile::LockfileLayout;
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
