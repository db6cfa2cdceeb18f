//! Reads each lockfile format into one of two layouts. Nothing here touches the disk.

mod bun;
mod npm;
mod pnpm;
mod yarn;

use std::collections::HashMap;

use nodejs_semver::Version;

pub(super) use yarn::Graph;

use super::spec::Source;
use super::syntax::{Node, Syntax};
use super::{FileError, Manager};

/// A parsed lockfile of any kind.
#[derive(Debug, PartialEq, Eq)]
pub struct Lockfile {
    pub(super) layout: Layout,
    releases: Releases,
}

/// A registry release that a lockfile holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Locked {
    /// The release's version; for a patched package, that of its base.
    pub version: Version,
    /// Each hash of its tarball that the lockfile records, in SRI form. Yarn berry records none.
    pub integrity: Vec<String>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Layout {
    /// npm, pnpm and bun record what each folder gets.
    Folders(Folders),
    /// Yarn records what each spec gets, and leaves the folders to the install.
    Graph(Graph),
}

/// The project's own folders by their path from the root, which is `""`.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Folders {
    pub folders: HashMap<String, Folder>,
    /// The overrides that pnpm applied.
    pub overrides: Node,
    /// Bun's `configVersion` made isolated installs the default of a workspace.
    pub isolated_by_default: bool,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Folder {
    /// The specs that its manifest had when the lockfile was written.
    pub recorded: HashMap<String, String>,
    /// What its own `node_modules` holds.
    pub installed: HashMap<String, Source>,
}

impl Lockfile {
    /// Parses the text of a lockfile that `manager` wrote.
    pub fn parse(manager: Manager, text: &str) -> Result<Lockfile, FileError> {
        let syntax = match manager {
            Manager::Npm => Syntax::Json,
            Manager::Bun => Syntax::Jsonc,
            Manager::Yarn if !yarn::is_berry(text) => Syntax::YarnClassic,
            Manager::Pnpm | Manager::Yarn => Syntax::Yaml,
        };
        let text = if manager == Manager::Pnpm { pnpm::without_snapshots(text) } else { text };
        let tree = Node::parse(syntax, text)?;
        let mut releases = Releases::default();
        let layout = match manager {
            Manager::Npm => Layout::Folders(npm::read(&tree, &mut releases)?),
            Manager::Pnpm => Layout::Folders(pnpm::read(tree, &mut releases)?),
            Manager::Bun => Layout::Folders(bun::read(&tree, &mut releases)?),
            Manager::Yarn => Layout::Graph(yarn::read(tree, syntax, &mut releases)?),
        };
        releases.merge_copies();
        Ok(Lockfile { layout, releases })
    }

    /// Every registry release of the package `name`, lowest first.
    pub fn locked(&self, name: &str) -> &[Locked] {
        self.releases.0.get(name).map_or(&[], Vec::as_slice)
    }
}

#[derive(Debug, Default, PartialEq, Eq)]
struct Releases(HashMap<String, Vec<Locked>>);

impl Releases {
    /// Notes `source` if it is a release. `integrity` may hold several hashes.
    fn add(&mut self, source: &Source, integrity: Option<&str>) {
        let Source::Registry { name, version } = source else { return };
        let hashes = integrity.unwrap_or_default().split_ascii_whitespace();
        let locked =
            Locked { version: version.clone(), integrity: hashes.map(Into::into).collect() };
        self.0.entry(name.clone()).or_default().push(locked);
    }

    fn merge_copies(&mut self) {
        for releases in self.0.values_mut() {
            releases.sort_by(|a, b| a.version.cmp(&b.version));
            releases.dedup_by(|copy, kept| {
                let is_copy = copy.version == kept.version;
                if is_copy {
                    kept.integrity.append(&mut copy.integrity);
                }
                is_copy
            });
            for release in releases {
                release.integrity.sort();
                release.integrity.dedup();
            }
        }
    }
}

impl Folder {
    /// A folder that recorded the dependency sections of `entry`.
    fn recording(entry: &Node) -> Folder {
        let recorded = (super::manifest::DEV_LAST.iter())
            .flat_map(|section| entry.get(section).pairs())
            .map(|(name, spec)| (name.into(), spec.into()));
        Folder { recorded: recorded.collect(), installed: HashMap::new() }
    }
}

fn lockfile_version(tree: &Node) -> Result<&str, FileError> {
    let version = tree.get("lockfileVersion").text();
    version.ok_or_else(|| FileError::Malformed("it has no lockfileVersion".into()))
}
