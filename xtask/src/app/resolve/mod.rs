//! Holds what the manifests ask for against what the lockfile has.

mod folders;
mod graph;

use nodejs_semver::Version;

use super::lockfile::Layout;
use super::project::{Member, Project};
use super::spec::{Request, Source};
use super::unresolved::{Reason, Staleness};

/// What Node finds under a name: `None` when it finds nothing.
type Lookup = Result<Option<Source>, Reason>;

impl Project {
    pub fn resolve(&self, name: &str) -> Result<Version, Reason> {
        let source = match &self.lockfile.layout {
            Layout::Folders(locked) => folders::look_up(self, locked, name),
            Layout::Graph(graph) => graph::look_up(self, graph, name),
        };
        match source? {
            Some(Source::Registry { name: real, version }) if real == name => Ok(version),
            Some(Source::Registry { name: real, .. }) => Err(Reason::Alias(real)),
            Some(Source::Other(origin)) => Err(Reason::NotFromRegistry(origin)),
            None if self.app.manifest.peer(name).is_some() => Err(Reason::PeerNotInstalled),
            None if self.lockfile.locked(name).is_empty() => Err(Reason::Absent),
            None => Err(Reason::OutOfReach),
        }
    }

    /// The spec that the install follows where `member` declares `spec`, after catalogs and
    /// overrides. It is an error if that names no registry release.
    fn wanted<'a>(&'a self, member: &Member, name: &str, spec: &'a str) -> Result<&'a str, Reason> {
        let spec = self.settings.through_catalog(name, spec)?;
        let replacement = self.settings.overrides.replacement(&member.manifest, name, spec);
        from_registry(name, self.settings.through_catalog(name, replacement.unwrap_or(spec))?)
    }

    /// `source`, if installing `wanted` could have given it.
    fn fresh(&self, name: &str, wanted: &str, source: Option<&Source>) -> Lookup {
        match source {
            None => Err(self.stale(Staleness::Missing(format!("{name}@{wanted}")))),
            Some(source @ Source::Registry { name: real, version })
                if !Request::parse(name, wanted).accepts(source) =>
            {
                let (locked, wanted) = (format!("{real}@{version}"), wanted.into());
                Err(self.stale(Staleness::Differs { locked, wanted }))
            }
            Some(source) => Ok(Some(source.clone())),
        }
    }

    /// `source`, which no manifest of the app declares, unless an override has since ruled it out.
    fn hoisted(&self, name: &str, source: &Source) -> Lookup {
        let Some(spec) = self.settings.overrides.blanket(name) else {
            return Ok(Some(source.clone()));
        };
        let wanted = from_registry(name, self.settings.through_catalog(name, spec)?)?;
        self.fresh(name, wanted, Some(source))
    }

    fn stale(&self, staleness: Staleness) -> Reason {
        Reason::Stale { file: self.found.file, manager: self.found.manager, staleness }
    }
}

fn from_registry<'a>(name: &str, spec: &'a str) -> Result<&'a str, Reason> {
    match Request::parse(name, spec) {
        Request::Registry { .. } => Ok(spec),
        Request::Other(origin) => Err(Reason::NotFromRegistry(origin)),
    }
}
