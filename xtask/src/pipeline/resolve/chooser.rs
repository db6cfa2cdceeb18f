//! Chooses the version of one dependency: the lock's, else one already in use, else the registry's
//! best that the app's bound or the minimum age allows.

use std::collections::BTreeSet;

use nodejs_semver::Version;

use super::age::MinimumAge;
use super::fetcher::{FetchedPackage, PackageFetcher};
use super::tree::DependencyTree;
use super::updates::AllowedUpdates;
use crate::app::Apps;
use crate::model::code::ProblemCode;
use crate::model::lock::{Lock, LockedLibrary};
use crate::model::names;
use crate::model::package_id::PackageId;
use crate::model::pinned_library::PinnedLibrary;
use crate::model::problem::Problem;
use crate::model::spec::DependencySpec;
use crate::rules::{self, guardrail, versions};

/// One line of a package's dependencies.
pub struct DependencyLine {
    pub parent: PackageId,
    /// The name that it is imported under.
    pub alias: String,
    /// What the package asks for.
    pub declared: String,
    /// That, or its override.
    pub spec: String,
    pub optional: bool,
}

/// Chooses the dependencies of one library.
pub struct DependencyChooser<'a> {
    fetcher: &'a PackageFetcher<'a>,
    apps: &'a Apps,
    age: MinimumAge<'a>,
    /// What the lock has for this library, unless that is being set aside.
    locked: Option<&'a LockedLibrary>,
    updates: AllowedUpdates,
}

impl<'a> DependencyChooser<'a> {
    /// Fails if the pin has moved and `updates` lets nothing move.
    pub fn new(
        library: &PinnedLibrary,
        lock: &'a Lock,
        updates: AllowedUpdates,
        age: MinimumAge<'a>,
        apps: &'a Apps,
        fetcher: &'a PackageFetcher<'a>,
    ) -> Result<Self, Problem> {
        let locked = lock.libraries.get(&library.name);
        let moved = locked.is_none_or(|locked| locked.version != library.version);
        let updates = match updates {
            AllowedUpdates::Frozen if moved => {
                return Err(rules::lock::unlocked_pin(library, locked));
            }
            AllowedUpdates::Keep if moved => AllowedUpdates::KeepUnlessAhead,
            other => other,
        };
        let locked = locked.filter(|_| updates != AllowedUpdates::Fresh);
        Ok(Self { fetcher, apps, age, locked, updates })
    }

    /// The package for a line; `None` for an optional one that does not exist or is native code.
    pub fn resolve(
        &self,
        line: &DependencyLine,
        tree: &DependencyTree,
    ) -> Result<Option<(PackageId, FetchedPackage)>, Problem> {
        let parent = self.locked.and_then(|locked| locked.packages.get(&line.parent));
        let locked = parent.map(|parent| parent.dependencies.get(&line.alias));
        if line.optional && matches!(locked, Some(None)) {
            return Ok(None);
        }
        let id = match self.choose(line, locked.flatten().map(|locked| &locked.package), tree) {
            Err(problem) if problem.code == ProblemCode::NotFound && self.can_do_without(line) => {
                return Ok(None);
            }
            other => other?,
        };
        let fetched = self.fetcher.fetch(&id)?;
        Ok((!line.optional || !is_platform_specific(&fetched)).then_some((id, fetched)))
    }

    /// What the app has does exist: a registry that denies it is the wrong one, or wants a token.
    fn can_do_without(&self, line: &DependencyLine) -> bool {
        let wanted = DependencySpec::parse(&line.alias, &line.spec);
        let app_has = || guardrail::bound(self.apps, wanted.name, &wanted.range()).is_some();
        line.optional && !(wanted.is_from_registry() && app_has())
    }

    /// `locked` is the package that the lock has for this very line.
    fn choose(
        &self,
        line: &DependencyLine,
        locked: Option<&PackageId>,
        tree: &DependencyTree,
    ) -> Result<PackageId, Problem> {
        let DependencyLine { parent, alias, spec, .. } = line;
        let wanted = DependencySpec::parse(alias, spec);
        if !wanted.is_from_registry() || !names::is_package(alias) {
            let message =
                format!("{parent} depends on `{alias}` at `{spec}`, which is no registry release");
            return Err(Problem::refused(ProblemCode::NotFound, message)
                .hint("only registry releases can be pinned by hash; try another version"));
        }
        let range = wanted.range();
        let bound = guardrail::bound(self.apps, wanted.name, &range).map(|it| it.version);
        let fits = |id: &PackageId, ceiling| {
            id.name == wanted.name && versions::is_allowed(&id.version, &range, ceiling)
        };
        let follows = matches!(self.updates, AllowedUpdates::FollowApp | AllowedUpdates::Fresh);
        let lags = |id: &PackageId| bound.as_ref().is_some_and(|bound| id.version < *bound);
        let allowed = |id: &&PackageId| fits(id, bound.as_ref()) && !(follows && lags(id));
        let kept = match self.updates {
            AllowedUpdates::Frozen | AllowedUpdates::Keep => locked.filter(|id| fits(id, None)),
            AllowedUpdates::KeepUnlessAhead | AllowedUpdates::FollowApp | AllowedUpdates::Fresh => {
                locked.filter(allowed)
            }
        };
        if kept.is_none() && self.updates == AllowedUpdates::Frozen {
            return Err(rules::lock::out_of_date(format!(
                "it has no {alias} at {spec} for {parent}"
            )));
        }
        let before = || self.locked?.packages.keys().rfind(allowed);
        match kept.or_else(|| tree.packages.keys().rfind(allowed)).or_else(before) {
            Some(id) => Ok(id.clone()),
            None => self.ask_registry(line, &wanted, bound.as_ref()),
        }
    }

    fn ask_registry(
        &self,
        line: &DependencyLine,
        wanted: &DependencySpec,
        bound: Option<&Version>,
    ) -> Result<PackageId, Problem> {
        let (name, DependencyLine { parent, spec, .. }) = (wanted.name, line);
        let packument = self.fetcher.client.packument(name)?;
        let candidates = versions::for_dependency(wanted, bound, &packument);
        let Some(highest) = candidates.iter().max() else {
            let message =
                format!("{parent} needs {name} at {spec}, and the registry has no such version");
            return Err(Problem::refused(ProblemCode::NotFound, message).hint(format!(
                "use a registry that has it, or give {} another range in the library's `overrides` \
                 (`--override` for `add`)",
                line.alias
            )));
        };
        if bound.is_some() {
            return Ok(PackageId::new(name, highest));
        }
        self.first_usable(name, &candidates)?.ok_or_else(|| {
            let context = format!("{parent} needs {name} at {spec}, and ");
            self.age.refusal(&context, &PackageId::new(name, highest))
        })
    }

    /// The first candidate that is old enough. One that needs a newer Node is taken only if all do.
    fn first_usable(
        &self,
        name: &str,
        candidates: &[&Version],
    ) -> Result<Option<PackageId>, Problem> {
        let majors: BTreeSet<u64> = candidates.iter().map(|version| version.major()).collect();
        let (mut fallback, mut unfit) = (None, BTreeSet::new());
        for version in candidates {
            let id = PackageId::new(name, version);
            if unfit.contains(&version.major()) || !self.age.is_met(&id)? {
                continue;
            }
            // `engines` changes with the major version, so one tarball of each major is enough.
            if majors.len() == 1 || !versions::needs_newer_node(&self.fetcher.fetch(&id)?.package) {
                return Ok(Some(id));
            }
            unfit.insert(version.major());
            fallback.get_or_insert(id);
        }
        Ok(fallback)
    }
}

/// A package for some systems only would make the bundle depend on the machine that built it.
fn is_platform_specific(fetched: &FetchedPackage) -> bool {
    let declared = &fetched.package.package_json.json;
    declared.get("os").or(declared.get("cpu")).is_some()
}
