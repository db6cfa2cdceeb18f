//! The project as a git revision has it, for the review of a whole branch.

use std::collections::{BTreeMap, BTreeSet};

use super::baseline::Baseline;
use super::settings::Settings;
use super::source::OwnFileChange;
use crate::model::code::ProblemCode;
use crate::model::lock::{Lock, StoredLock};
use crate::model::paths::{self, LOCK, MANIFEST};
use crate::model::problem::{Problem, Problems};
use crate::model::text;
use crate::model::wording::list;
use crate::pipeline::{Build, BuildPlan, Pipeline, TemporaryFolder};
use crate::project::{Project, ProjectFiles, Revision};
use crate::rules;

/// What the working tree is compared with.
pub struct Base<'a> {
    /// As the user spelt it.
    revision: &'a str,
    current: &'a Pipeline,
    /// `None` if the revision has no project here.
    earlier: Option<Pipeline>,
    _files: TemporaryFolder,
}

impl<'a> Base<'a> {
    pub fn open(current: &'a Pipeline, revision: &'a str, offline: bool) -> Result<Self, Problem> {
        let found = Revision::find(&current.project.files.root, revision)?;
        let files = TemporaryFolder::new()?;
        let open = |project: Project| {
            let stored = project.lock()?.map_or_else(|| StoredLock::of(Lock::empty()), Ok)?;
            current.for_copy(project, stored, offline)
        };
        let project = Project::open_copy(found.check_out(files.path())?);
        let earlier = project.and_then(|project| project.map(open).transpose());
        let earlier = earlier.map_err(|problem| at(revision, problem))?;
        Ok(Self { revision, current, earlier, _files: files })
    }

    /// How to build the working tree. A library comes from `dist/` only if the revision has the same
    /// lock entry, settings, files and bundler, so the branch's own lock never vouches for one.
    pub fn plan(&self) -> Result<BuildPlan, Problem> {
        let Pipeline { project, stored, .. } = self.current;
        let mut names = BTreeSet::from_iter(project.manifest.libraries.keys());
        let Some(earlier) = &self.earlier else {
            let targets = names.into_iter().cloned().collect();
            return Ok(BuildPlan { targets, ..BuildPlan::default() });
        };
        let (before, after) = (&earlier.stored.lock, &stored.lock);
        let old_settings = Settings::of(&earlier.project.manifest, before);
        let new_settings = Settings::of(&project.manifest, after);
        names.extend(before.libraries.keys());
        let mut targets = BTreeSet::new();
        for name in names {
            let pin = project.manifest.libraries.get(name).map(|library| &library.version);
            if before.libraries.get(name) != after.libraries.get(name)
                || before.libraries.get(name).map(|locked| &locked.version) != pin
                || !old_settings.library_changes(&new_settings, name).is_empty()
                || own_files(&earlier.project.files, name)? != own_files(&project.files, name)?
            {
                targets.insert(name.clone());
            }
        }
        let reuse = before.bundler == after.bundler && before.registry == after.registry;
        Ok(BuildPlan { reuse, skip_violations: false, ..BuildPlan::changing(targets) })
    }

    /// The old side of `targets`, and of any other library that `build` has otherwise.
    pub fn baseline(
        &self,
        build: &Build,
        targets: &BTreeSet<String>,
    ) -> Result<Baseline, Problems> {
        let revision = self.revision;
        let mut baseline = match &self.earlier {
            Some(earlier) => {
                Baseline::rebuilt(earlier, build, targets).map_err(|Problems(all)| {
                    Problems(all.into_iter().map(|problem| at(revision, problem)).collect())
                })?
            }
            None => Baseline::empty(build),
        };
        baseline.notes.extend(self.doubt(&baseline));
        for name in baseline.names.iter().filter(|name| build.libraries.contains_key(*name)) {
            baseline.own_files.insert(name.clone(), self.changed_files(name)?);
        }
        Ok(baseline)
    }

    /// Why the working tree's lock cannot be taken at its word. It needs no build.
    pub fn lock_problems(&self) -> Vec<Problem> {
        let mut problems = rules::lock::check(&self.current.stored);
        let earlier = self.earlier.iter().flat_map(|earlier| &earlier.stored.hashes);
        problems.extend(earlier.filter_map(|(id, old)| {
            let new = self.current.stored.hashes.get(id).filter(|new| *new != old)?;
            let revision = self.revision;
            let message =
                format!("{LOCK} has another hash for {id} than at {revision}\n{old}\n{new}");
            Some(Problem::refused(ProblemCode::LockHash, message).hint(
                "one release has one hash: find out why it changed, and restore the right one",
            ))
        }));
        problems
    }

    /// Why the old side may not be what plugins got at the revision.
    fn doubt(&self, baseline: &Baseline) -> Option<String> {
        let revision = self.revision;
        let Some(rebuilt) = &baseline.build else {
            return Some(format!(
                "{revision} has no {MANIFEST} in this folder, so all of it is new"
            ));
        };
        let differing = baseline.lock.libraries.iter().filter(|(name, locked)| {
            let built = rebuilt.lock.libraries.get(*name).map(|built| &built.bytecode_sha256);
            baseline.names.contains(*name) && built != Some(&locked.bytecode_sha256)
        });
        let differing = list(differing.map(|(name, _)| name));
        let why = match rules::lock::require_same_engine(&baseline.lock) {
            Ok(()) => "its files did not match its lock",
            Err(_) => "it had another engine",
        };
        (!differing.is_empty()).then(|| {
            format!(
                "the old side of {differing} is built from the files of {revision}, and is not the \
                bytecode that was locked there: {why}"
            )
        })
    }

    /// The snapshot is left out, since the report says all that it does.
    fn changed_files(&self, library: &str) -> Result<Vec<OwnFileChange>, Problem> {
        let old = self.earlier.as_ref().map(|earlier| own_files(&earlier.project.files, library));
        let mut old = old.transpose()?.unwrap_or_default();
        let mut new = own_files(&self.current.project.files, library)?;
        let mut names = BTreeSet::from_iter(old.keys().chain(new.keys()).cloned());
        names.remove(&paths::snapshot(library));
        let changes = names.into_iter().map(|path| OwnFileChange {
            before: old.remove(&path),
            after: new.remove(&path),
            path,
        });
        Ok(changes.filter(|change| change.before != change.after).collect())
    }
}

/// The clean text of each file in a library's folder, by its path from the project's root.
fn own_files(files: &ProjectFiles, library: &str) -> Result<BTreeMap<String, String>, Problem> {
    let mut texts = BTreeMap::new();
    for path in files.under(&paths::folder(library))? {
        let bytes = files.read_bytes(&path)?.unwrap_or_default();
        texts.insert(path, text::clean(&String::from_utf8_lossy(&bytes)));
    }
    Ok(texts)
}

/// A problem of the revision's files. Its line and its cure would point at today's.
fn at(revision: &str, problem: Problem) -> Problem {
    let message = format!("at {revision}: {}", problem.message);
    let problem = Problem { message, line: None, refused: false, ..problem };
    match problem.code {
        ProblemCode::Io | ProblemCode::Registry | ProblemCode::Sandbox => problem,
        _ => problem.hint("give `--base` a revision at which `cargo vendored check` passed"),
    }
}
