//! What a folder gets from yarn, whose lockfile records specs and no folders.

use std::collections::HashSet;

use super::{Lookup, from_registry};
use crate::app::lockfile::Graph;
use crate::app::manifest::{DEV_FIRST, DEV_LAST, Manifest};
use crate::app::project::{Member, Project};
use crate::app::settings::Linker;
use crate::app::spec::{Origin, Source, canonical};
use crate::app::unresolved::{Reason, Staleness};
use crate::app::workspaces::Workspaces;

pub fn look_up(project: &Project, graph: &Graph, name: &str) -> Lookup {
    let yarn = Yarn { project, graph, name };
    let linker = project.settings.linker;
    let is_hoisted = matches!(linker, Linker::Hoisted | Linker::PartlyHoisted);

    // Copies that may be installed nearer to the app than the folder that is being searched.
    let mut nearer: Vec<&Source> = Vec::new();
    for (depth, member) in project.members().enumerate() {
        if let Some(source) = yarn.declared(member)? {
            let source = yarn.unless_shadowed(source, &project.above[depth..])?;
            let is_settled = nearer.iter().all(|&copy| *copy == source);
            return if is_settled { Ok(Some(source)) } else { Err(Reason::HoistingUnknown) };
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

struct Yarn<'a> {
    project: &'a Project,
    graph: &'a Graph,
    name: &'a str,
}

impl<'a> Yarn<'a> {
    /// What `member` gets by declaring the name.
    fn declared(&self, member: &Member) -> Lookup {
        let Yarn { project, graph, name } = *self;
        let source = |spec| graph.find(name, spec).map(|index| &graph.packages[index].source);
        let recorded = (graph.workspace(&member.path))
            .and_then(|workspace| workspace.dependencies().find(|&(it, _)| it == name));
        let sections = if graph.is_berry { DEV_FIRST } else { DEV_LAST };
        let Some(spec) = member.manifest.declared(name, sections) else {
            return recorded.map_or(Ok(None), |_| Err(project.stale(Staleness::Removed)));
        };
        let missing = |spec| project.stale(Staleness::Missing(format!("{name}@{spec}")));

        if !graph.is_berry {
            // Resolutions pass over the root's own dependencies, and keep the declared spec as a key.
            let wanted = match member.path.is_empty() {
                true => from_registry(name, spec)?,
                false => project.wanted(member, name, spec)?,
            };
            return match source(spec) {
                None if self.workspaces().iter().any(|it| it.get("name").text() == Some(name)) => {
                    Err(Reason::NotFromRegistry(Origin::Local))
                }
                None => Err(missing(spec)),
                source => project.fresh(name, wanted, source),
            };
        }
        let wanted = project.wanted(member, name, spec)?;
        if recorded.is_none_or(|(_, it)| canonical(name, it) != canonical(name, spec)) {
            return Err(missing(spec));
        }
        // The version need not be in range: `yarn set resolution` writes such entries.
        source(wanted).cloned().map(Some).ok_or_else(|| missing(wanted))
    }

    /// Yarn 1 hoists to the root with no regard for the workspaces in between, whose own copy Node
    /// then finds first.
    fn unless_shadowed(&self, source: Source, above: &[Member]) -> Result<Source, Reason> {
        let Some((root, between)) = above.split_last().filter(|_| !self.graph.is_berry) else {
            return Ok(source);
        };
        let shadow = between.iter().find_map(|member| self.declared(member).transpose());
        let Some(shadow) = shadow.transpose()?.filter(|shadow| *shadow != source) else {
            return Ok(source);
        };
        match self.declared(root)? {
            Some(at_root) if at_root != source => Ok(source),
            Some(_) if self.project.settings.linker == Linker::Hoisted => Ok(shadow),
            _ => Err(Reason::HoistingUnknown),
        }
    }

    /// What the root holds under a name that no folder above the app declares. Yarn picks among
    /// several copies as it installs, so only a lone one is certain.
    fn hoisted_to_root(&self, nearer: &[&Source]) -> Lookup {
        let Yarn { project, graph, name } = *self;
        let Some(first) = graph.copies(name).next() else { return Ok(None) };
        if !graph.is_berry {
            // Yarn 1 records no manifests, so a leftover shows only in that nothing leads to it.
            let (root, workspaces) = (&project.root().manifest, self.workspaces());
            let manifests: Vec<&Manifest> = workspaces.iter().chain([root]).collect();
            if self.copies_below(&manifests, |_| true).is_empty() {
                return Err(project.stale(Staleness::Removed));
            }
        }
        let is_held_back = project.settings.linker == Linker::PartlyHoisted
            && nearer.is_empty()
            && self.copies_below(&[&project.root().manifest], |_| true).is_empty();
        if is_held_back || !self.has_one_copy(name) {
            return Err(Reason::HoistingUnknown);
        }
        project.hoisted(name, &graph.packages[first].source)
    }

    fn workspaces(&self) -> Vec<Manifest> {
        Workspaces::of(&self.project.root().manifest).manifests(&self.project.found.root)
    }

    fn has_one_copy(&self, name: &str) -> bool {
        let mut sources = self.graph.copies(name).map(|index| &self.graph.packages[index].source);
        sources.next().is_none_or(|first| sources.all(|source| source == first))
    }

    /// The copies of the name that `manifests` lead to, through packages whose name passes `follow`.
    fn copies_below(
        &self,
        manifests: &[&Manifest],
        follow: impl Fn(&str) -> bool,
    ) -> Vec<&'a Source> {
        let graph = self.graph;
        let mut pending: Vec<_> = manifests.iter().flat_map(|it| it.dependencies()).collect();
        let (mut seen, mut widened, mut followed) =
            (HashSet::new(), HashSet::new(), HashSet::new());
        let mut copies = Vec::new();
        while let Some((name, spec)) = pending.pop() {
            if !seen.insert((name, spec)) {
                continue;
            }
            // A spec that is no key was replaced by a resolution or a catalog: any copy may serve it.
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
