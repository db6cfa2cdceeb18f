//! The value that the pipeline yields, and the files that it stands for.

use std::collections::BTreeMap;

use super::suite::Tests;
use super::{Pipeline, Sources};
use crate::guardrail::Guardrail;
use crate::lock::Lock;
use crate::manifest::Manifest;
use crate::output::{self, table::Table};
use crate::problem::Problem;
use crate::project::transaction::Change;
use crate::project::{paths, text};
use crate::snapshot::Snapshot;

/// A whole project, built in memory.
pub struct Build {
    /// The manifest that was built, with any `uses` that were accepted.
    pub manifest: Manifest,
    /// Every package and hash.
    pub lock: Lock,
    /// The bytes of `registry.bin`.
    pub registry: Vec<u8>,
    /// By name.
    pub libraries: BTreeMap<String, Built>,
    /// The new lock beside the app. Its problems are not repeated in `problems`.
    pub guardrail: Guardrail,
    /// Broken policy and peer ranges, libraries that do not load, and failed suites.
    pub problems: Vec<Problem>,
}

/// One library of a [`Build`].
pub struct Built {
    /// Its exports, authority and sizes.
    pub snapshot: Snapshot,
    /// `None` if its bytecode was reused from `dist/`.
    pub sources: Option<Sources>,
    /// `None` if its suite was not run.
    pub tests: Option<Tests>,
    /// A first suite, for a library that is being added without one.
    pub starter_suite: Option<String>,
}

impl Build {
    /// Writes what differs, all or nothing.
    pub fn commit(&self, pipeline: &Pipeline) -> Result<(), Problem> {
        pipeline.project.commit(&self.manifest, self.changes(pipeline)?)
    }

    /// What must change on disk, apart from `registry.toml`, for the project to be this build.
    pub fn changes(&self, pipeline: &Pipeline) -> Result<Vec<Change<'_>>, Problem> {
        let project = &pipeline.project;
        let mut texts = Vec::new();
        let mut dist = vec![paths::REGISTRY.to_owned()];
        for (name, built) in &self.libraries {
            dist.extend([paths::bundle(name), paths::notices(name)]);
            texts.extend(built.starter_suite.clone().map(|suite| (paths::suite(name), suite)));
            let Some(sources) = &built.sources else { continue };
            texts.push((paths::snapshot(name), built.snapshot.to_toml()));
            texts.push((paths::bundle(name), sources.bundle.clone()));
            texts.push((paths::notices(name), sources.notices.clone()));
        }
        texts.push((paths::LOCK.to_owned(), self.lock.to_toml()));

        let mut changes = Vec::new();
        if project.size_of(paths::REGISTRY) != Some(self.registry.len() as u64)
            || project.read_bytes(paths::REGISTRY)?.as_ref() != Some(&self.registry)
        {
            changes.push(Change::write(paths::REGISTRY, &self.registry));
        }
        for (path, wanted) in texts {
            if !project.read_bytes(&path)?.is_some_and(|found| is_same_text(&found, &wanted)) {
                changes.push(Change::write(path, wanted.into_bytes()));
            }
        }
        let strays =
            project.files_under(paths::DIST)?.into_iter().filter(|path| !dist.contains(path));
        let dropped = pipeline
            .locked
            .lock
            .libraries
            .keys()
            .filter(|name| !self.libraries.contains_key(*name));
        let snapshots = dropped
            .map(|name| paths::snapshot(name))
            .filter(|path| project.root.join(path).exists());
        changes.extend(strays.chain(snapshots).map(Change::delete));
        Ok(changes)
    }

    /// The closing table, of the libraries that are `shown`.
    pub fn table(&self, shown: impl Fn(&Built) -> bool) -> Table {
        let mut table = Table::new(&["library", "pinned", "app", "size", "hash", "tests"]);
        for pin in &self.guardrail.libraries {
            if let Some(built) = self.libraries.get(&pin.name).filter(|built| shown(built)) {
                let locked = &self.lock.libraries[&pin.name];
                table.row([
                    pin.name.clone(),
                    locked.version.to_string(),
                    pin.app.as_ref().map_or(pin.status.to_string(), ToString::to_string),
                    output::size(built.snapshot.size.bundle),
                    locked.bundle_sha256.chars().take(12).collect(),
                    built.tests.map_or("not run".into(), |tests| tests.to_string()),
                ]);
            }
        }
        table
    }
}

/// A checkout may have changed the line ends, and that is no difference.
fn is_same_text(found: &[u8], wanted: &str) -> bool {
    found == wanted.as_bytes()
        || str::from_utf8(found).is_ok_and(|found| text::clean(found) == text::clean(wanted))
}
