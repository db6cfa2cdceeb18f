//! Chooses the version of one dependency: the lock's, else one already in use, else the registry's
//! best that the app's bound or the minimum age allows.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use nodejs_semver::{Range, Version};

use super::store::Fetched;
use super::tree::Tree;
use super::{Dependencies, Job, compare};
use crate::guardrail;
use crate::lock::{self, PackageId};
use crate::manifest::{Library, names};
use crate::npm::Packument;
use crate::problem::Problem;
use crate::target::requested_range;

/// The Node whose behaviour the sandbox's built-ins follow.
const NODE: (u64, u64, u64) = (20, 20, 0);

/// One line of a package's dependencies.
pub struct Request {
    pub parent: PackageId,
    /// The name that it is imported under.
    pub alias: String,
    pub spec: String,
    pub optional: bool,
}

pub struct Resolver<'a> {
    job: &'a Job<'a>,
    /// What the lock has for this library, unless that is being set aside.
    locked: Option<&'a lock::Library>,
    freedom: Dependencies,
}

/// A request with its alias and range worked out.
struct Wanted<'a> {
    request: &'a Request,
    name: &'a str,
    range: Range,
    /// The highest version that the app locks in that range.
    bound: Option<Version>,
}

impl<'a> Resolver<'a> {
    pub fn new(job: &'a Job, library: &Library) -> Result<Self, Problem> {
        let locked = job.pipeline.locked.lock.libraries.get(&library.name);
        let moved = locked.is_none_or(|locked| locked.version != library.version);
        let freedom = match job.options.dependencies {
            Dependencies::Frozen if moved => return Err(compare::unlocked_pin(library, locked)),
            Dependencies::Frozen => Dependencies::Frozen,
            Dependencies::Fresh | Dependencies::Mend
                if job.options.targets.contains(&library.name) =>
            {
                job.options.dependencies
            }
            _ if moved => Dependencies::Mend,
            _ => Dependencies::Keep,
        };
        Ok(Self { job, locked: locked.filter(|_| freedom != Dependencies::Fresh), freedom })
    }

    /// The package for a request; `None` for an optional one that does not exist or is native code.
    pub fn resolve(
        &self,
        request: &Request,
        tree: &Tree,
    ) -> Result<Option<(PackageId, Fetched)>, Problem> {
        let parent = self.locked.and_then(|locked| locked.packages.get(&request.parent));
        let edge = parent.map(|parent| parent.dependencies.get(&request.alias));
        if request.optional && matches!(edge, Some(None)) {
            return Ok(None);
        }
        let chosen = self.wanted(request).and_then(|wanted| {
            let version = self.choose(&wanted, edge.flatten().map(|edge| &edge.package), tree)?;
            Ok(PackageId::new(wanted.name, &version))
        });
        let id = match chosen {
            Err(problem) if request.optional && problem.code == "not-found" => return Ok(None),
            other => other?,
        };
        let fetched = self.job.fetch(&id)?;
        Ok((!request.optional || !is_platform_specific(&fetched)).then_some((id, fetched)))
    }

    fn wanted<'r>(&self, request: &'r Request) -> Result<Wanted<'r>, Problem> {
        let Request { parent, alias, spec, .. } = request;
        let (name, rest) = match spec.strip_prefix("npm:") {
            Some(aliased) => names::split_spec(aliased),
            None => (alias.as_str(), Some(spec.as_str())),
        };
        let elsewhere = rest.is_some_and(|rest| rest.contains([':', '/']));
        if elsewhere || !names::is_package(name) || !names::is_package(alias) {
            let message =
                format!("{parent} depends on `{alias}` at `{spec}`, which is no registry release");
            return Err(Problem::refused("not-found", message)
                .hint("only registry releases can be pinned by hash; try another version"));
        }
        let range = requested_range(spec);
        let bound = guardrail::bound(&self.job.pipeline.app, name, &range);
        Ok(Wanted { request, name, range, bound })
    }

    fn choose(
        &self,
        wanted: &Wanted,
        edge: Option<&PackageId>,
        tree: &Tree,
    ) -> Result<Version, Problem> {
        let in_range =
            |id: &&PackageId| id.name == wanted.name && wanted.range.satisfies(&id.version);
        let allowed = |id: &&PackageId| in_range(id) && wanted.admits(&id.version);
        let kept = match self.freedom {
            Dependencies::Frozen | Dependencies::Keep => edge.filter(in_range),
            Dependencies::Mend | Dependencies::Fresh => edge.filter(allowed),
        };
        if kept.is_none() && self.freedom == Dependencies::Frozen {
            let Request { parent, alias, spec, .. } = wanted.request;
            return Err(compare::stale_lock(format!("it has no {alias} at {spec} for {parent}")));
        }
        let before = || self.locked?.packages.keys().rfind(allowed);
        match kept.or_else(|| tree.nodes.keys().rfind(allowed)).or_else(before) {
            Some(id) => Ok(id.version.clone()),
            None => self.search(wanted, &*self.job.pipeline.client.packument(wanted.name)?),
        }
    }

    fn search(&self, wanted: &Wanted, packument: &Packument) -> Result<Version, Problem> {
        let Wanted { name, request: Request { parent, spec, .. }, .. } = wanted;
        let text = spec.rsplit('@').next().unwrap_or_default();
        let is_tag = !text.is_empty() && text != *name && Range::parse(text).is_err();
        let highest =
            if is_tag { packument.dist_tags.get(text) } else { packument.versions.keys().last() };
        let mut candidates: Vec<_> = (packument.versions.iter().rev())
            .filter(|(version, _)| Some(*version) <= highest)
            .filter(|(version, _)| wanted.range.satisfies(version) && wanted.admits(version))
            .collect();
        let Some((best, _)) = candidates.first().copied() else {
            let message =
                format!("{parent} needs {name} at {spec}, and the registry has no such version");
            return Err(Problem::refused("not-found", message));
        };
        if wanted.bound.is_some() {
            return Ok(best.clone());
        }
        // As npm does: shun what is deprecated, and what was published beyond `latest`.
        let latest = packument.dist_tags.get("latest");
        candidates.sort_by_key(|(version, release)| {
            (release.deprecated.is_some(), latest.is_some_and(|latest| *version > latest))
        });
        let majors: BTreeSet<u64> = candidates.iter().map(|(version, _)| version.major()).collect();
        let (mut fallback, mut unfit) = (None, BTreeSet::new());
        for (version, _) in candidates {
            let id = PackageId::new(name, version);
            if unfit.contains(&version.major()) || !self.is_old_enough(&id)? {
                continue;
            }
            // `engines` moves with the major version, so one tarball speaks for each.
            if majors.len() == 1 || !needs_newer_node(&self.job.fetch(&id)?) {
                return Ok(id.version);
            }
            unfit.insert(version.major());
            fallback.get_or_insert(id.version);
        }
        if let Some(version) = fallback {
            return Ok(version);
        }
        let days = self.job.manifest.min_age_days;
        let message = format!(
            "{parent} needs {name} at {spec}, and {name} {best} is not known to be {days} days old"
        );
        Err(Problem::refused("too-new", message).hint(
            "wait, have the app lock it, or lower `min-age-days` under [policy] in registry.toml",
        ))
    }

    fn is_old_enough(&self, id: &PackageId) -> Result<bool, Problem> {
        let days = self.job.manifest.min_age_days;
        if days == 0 || self.job.pipeline.locked.hashes.contains_key(id) {
            return Ok(true);
        }
        let published = self.job.pipeline.client.published(&id.name, &id.version)?;
        let age = published.map(|published| Timestamp::now().duration_since(published));
        Ok(age.is_some_and(|age| age >= SignedDuration::from_hours(24 * i64::from(days))))
    }
}

impl Wanted<'_> {
    fn admits(&self, version: &Version) -> bool {
        self.bound.as_ref().is_none_or(|bound| version <= bound)
    }
}

/// Like npm, resolution shuns such a release where the range leaves a choice.
fn needs_newer_node(fetched: &Fetched) -> bool {
    let engines = fetched.package.manifest.json["engines"]["node"].as_str();
    let lowest = engines.and_then(|range| Range::parse(range).ok()?.min_version());
    lowest.is_some_and(|lowest| lowest > Version::from(NODE))
}

/// Such a package would make the bundle depend on the machine that built it.
fn is_platform_specific(fetched: &Fetched) -> bool {
    let manifest = &fetched.package.manifest.json;
    manifest.get("os").or(manifest.get("cpu")).is_some()
}
