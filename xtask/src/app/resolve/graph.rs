//! What a folder gets from yarn, whose lockfile records specs and no folders.

use std::collections::HashSet;

use crate::app::inputs::{InstallInputs, Lookup, WorkspaceMember};
use crate::app::lockfile::YarnGraph;
use crate::app::manifest::{AppManifest, DEV_FIRST, DEV_LAST};
use crate::app::settings::Linker;
use crate::app::spec::{Installed, NonRegistry, canonical};
use crate::app::unresolved::{Staleness, UnresolvedReason};
use crate::app::workspaces::WorkspaceGlobs;

pub fn look_up(inputs: &InstallInputs, graph: &YarnGraph, name: &str) -> Lookup {
    let yarn = YarnSearch { inputs, graph, name };
    let linker = inputs.settings.linker;
    let is_hoisted = linker.hoists();

    // Copies that may be installed nearer to the app than the folder that is being searched.
    let mut nearer: Vec<&Installed> = Vec::new();
    for (depth, member) in inputs.members().enumerate() {
        if let Some(source) = yarn.declared(member)? {
            let source = yarn.unless_shadowed(source, &inputs.above[depth..])?;
            let is_settled = nearer.iter().all(|&copy| *copy == source);
            return if is_settled {
                Ok(Some(source))
            } else {
                Err(UnresolvedReason::HoistingUnknown)
            };
        }
        if linker == Linker::Strict {
            break;
        }
        if is_hoisted && !member.path.is_empty() && graph.copies(name).next().is_some() {
            let stays = |name: &str| linker == Linker::PartlyHoisted || !yarn.has_one_copy(name);
            nearer.extend(yarn.copies_below(&[&member.manifest], stays));
        }
    }
    if is_hoisted { yarn.hoisted_to_root(&nearer) } else { Ok(None) }
}

struct YarnSearch<'a> {
    inputs: &'a InstallInputs,
    graph: &'a YarnGraph,
    name: &'a str,
}

impl<'a> YarnSearch<'a> {
    /// What `member` gets by declaring the name.
    fn declared(&self, member: &WorkspaceMember) -> Lookup {
        let YarnSearch { inputs, graph, name } = *self;
        let source = |spec| graph.find(name, spec).map(|index| &graph.packages[index].source);
        let recorded = (graph.workspace(&member.path))
            .and_then(|workspace| workspace.dependencies().find(|&(it, _)| it == name));
        let sections = if graph.is_berry { DEV_FIRST } else { DEV_LAST };
        let Some(spec) = member.manifest.declared(name, sections) else {
            return recorded.map_or(Ok(None), |_| Err(inputs.stale(Staleness::Removed)));
        };
        let missing = |spec| inputs.stale(Staleness::Missing(format!("{name}@{spec}")));

        if !graph.is_berry {
            // Resolutions do not apply to the root's own dependencies. Where one applies, the
            // lockfile's key is still the declared spec.
            let wanted = match member.path.is_empty() {
                true => inputs.unless_foreign(name, spec)?,
                false => inputs.wanted(member, name, spec)?,
            };
            return match source(spec) {
                None if self.workspaces().iter().any(|it| it.get("name").text() == Some(name)) => {
                    Err(UnresolvedReason::NotFromRegistry(NonRegistry::Local))
                }
                None => Err(missing(spec)),
                source => inputs.unless_stale(name, wanted, source),
            };
        }
        let wanted = inputs.wanted(member, name, spec)?;
        if recorded.is_none_or(|(_, it)| canonical(name, it) != canonical(name, spec)) {
            return Err(missing(spec));
        }
        // The version need not be in range: `yarn set resolution` writes such entries.
        source(wanted).cloned().map(Some).ok_or_else(|| missing(wanted))
    }

    /// Yarn 1 hoists to the root with no regard for the workspaces in between, whose own copy Node
    /// then finds first.
    fn unless_shadowed(
        &self,
        source: Installed,
        above: &[WorkspaceMember],
    ) -> Result<Installed, UnresolvedReason> {
        let Some((root, between)) = above.split_last().filter(|_| !self.graph.is_berry) else {
            return Ok(source);
        };
        let shadow = between.iter().find_map(|member| self.declared(member).transpose());
        let Some(shadow) = shadow.transpose()?.filter(|shadow| *shadow != source) else {
            return Ok(source);
        };
        match self.declared(root)? {
            Some(at_root) if at_root != source => Ok(source),
            Some(_) if self.inputs.settings.linker == Linker::Hoisted => Ok(shadow),
            _ => Err(UnresolvedReason::HoistingUnknown),
        }
    }

    /// What the root holds under a name that no folder above the app declares. Yarn picks among
    /// several copies as it installs, so only a lone one is certain.
    fn hoisted_to_root(&self, nearer: &[&Installed]) -> Lookup {
        let YarnSearch { inputs, graph, name } = *self;
        let Some(first) = graph.copies(name).next() else { return Ok(None) };
        if !graph.is_berry {
            // Yarn 1 records no manifests, so an entry is stale if no manifest leads to it.
            let (root, workspaces) = (&inputs.root().manifest, self.workspaces());
            let manifests: Vec<&AppManifest> = workspaces.iter().chain([root]).collect();
            if self.copies_below(&manifests, |_| true).is_empty() {
                return Err(inputs.stale(Staleness::Removed));
            }
        }
        let is_held_back = inputs.settings.linker == Linker::PartlyHoisted
            && nearer.is_empty()
            && self.copies_below(&[&inputs.root().manifest], |_| true).is_empty();
        if is_held_back || !self.has_one_copy(name) {
            return Err(UnresolvedReason::HoistingUnknown);
        }
        inputs.unless_overridden(name, &graph.packages[first].source)
    }

    fn workspaces(&self) -> Vec<AppManifest> {
        WorkspaceGlobs::of(&self.inputs.root().manifest).manifests(&self.inputs.found.root)
    }

    fn has_one_copy(&self, name: &str) -> bool {
        let mut sources = self.graph.copies(name).map(|index| &self.graph.packages[index].source);
        sources.next().is_none_or(|first| sources.all(|source| source == first))
    }

    /// The copies of the name that `manifests` lead to, through packages whose name passes
    /// `follow`.
    fn copies_below(
        &self,
        manifests: &[&AppManifest],
        follow: impl Fn(&str) -> bool,
    ) -> Vec<&'a Installed> {
        let graph = self.graph;
        let mut pending: Vec<_> = manifests.iter().flat_map(|it| it.dependencies()).collect();
        let (mut seen, mut widened, mut followed) =
            (HashSet::new(), HashSet::new(), HashSet::new());
        let mut copies = Vec::new();
        while let Some((name, spec)) = pending.pop() {
            if !seen.insert((name, spec)) {
                continue;
            }
            // A spec that the lockfile lacks was replaced by a resolution or a catalog, so it may
            // lead to any copy.
            let found = graph.find(name, spec);
            let any = (found.is_none() && widened.insert(name)).then(|| graph.copies(name));
            for index in found.into_iter().chain(any.into_iter().flatten()) {
                let package = &graph.packages[index];
                if name == self.name {
                    copies.push(&package.source);
                } else if followed.insert(index) && follow(name) {
                    pending.extend(package.dependencies());
                }
            }
        }
        copies
    }
}
