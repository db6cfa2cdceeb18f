//! The lowest upgrade that rids a library of an advisory, within the guardrail.

use std::collections::BTreeSet;

use nodejs_semver::Version;
use serde::Serialize;

use super::subject::Subject;
use crate::app::Apps;
use crate::model::package_id::PackageId;
use crate::model::pinned_library::PinnedLibrary;
use crate::model::problem::Problem;
use crate::model::spec::DependencySpec;
use crate::npm::{Advisory, Client, NpmError, Packument};
use crate::pipeline::MinimumAge;
use crate::rules::{guardrail, versions};

/// One vulnerable package of one library.
pub struct FixSearch<'a> {
    pub apps: &'a Apps,
    pub client: &'a Client,
    pub age: MinimumAge<'a>,
    pub subject: &'a Subject<'a>,
    pub advisory: &'a Advisory,
}

/// `fixed_in` is the package's lowest later release that the advisory does not affect.
#[derive(Serialize)]
#[serde(tag = "status", rename_all = "kebab-case")]
pub enum Fix {
    /// `command` pins the library at `version`. Without `fixed_in`, that drops the package.
    Available {
        version: Version,
        command: String,
        fixed_in: Option<Version>,
    },
    /// As `Available`, once the releases that it needs are `min-age-days` old.
    TooNew {
        version: Version,
        command: String,
        fixed_in: Option<Version>,
    },
    /// The package comes inside another's tarball, and metadata does not say which version.
    Shipped {
        inside: PackageId,
    },
    /// The app's versions, or the ranges that the library asks for, keep the fix out of reach.
    Blocked {
        fixed_in: Version,
    },
    Unreleased,
    Unknown {
        why: String,
    },
}

impl FixSearch<'_> {
    pub fn fix(&self) -> Fix {
        self.find().unwrap_or_else(|problem| Fix::Unknown { why: problem.message })
    }

    fn find(&self) -> Result<Fix, Problem> {
        let Subject { library, package, shipped_in, .. } = self.subject;
        if let Some(holder) = shipped_in {
            return Ok(Fix::Shipped { inside: (*holder).clone() });
        }
        let ceiling = guardrail::ceiling(self.apps, &library.name, library.sandbox_only.is_some())?;
        let ceiling = ceiling.map(|it| it.version);
        let releases = self.client.packument(&package.name)?;
        let fixed_in = candidates(&releases, &package.version, ceiling.as_ref())
            .find(|version| !self.advisory.affects(version))
            .cloned();
        if let Some((version, command)) = self.lowest_upgrade(ceiling.as_ref(), &self.age)? {
            return Ok(Fix::Available { version, command, fixed_in });
        }
        Ok(match self.lowest_upgrade(ceiling.as_ref(), &self.age.after_waiting())? {
            Some((version, command)) => Fix::TooNew { version, command, fixed_in },
            None => fixed_in.map_or(Fix::Unreleased, |fixed_in| Fix::Blocked { fixed_in }),
        })
    }

    /// The lowest pin that mends it and that `upgrade` would take, with the command.
    fn lowest_upgrade(
        &self,
        ceiling: Option<&Version>,
        age: &MinimumAge,
    ) -> Result<Option<(Version, String)>, Problem> {
        let PinnedLibrary { name, version: pinned, .. } = self.subject.library;
        let is_own = self.subject.package == PackageId::new(name, pinned);
        for version in candidates(&*self.client.packument(name)?, pinned, ceiling) {
            if ceiling.is_some_and(|app| version > app) {
                break;
            }
            let root = PackageId::new(name, version);
            if is_own && self.advisory.affects(version)
                || ceiling.is_none() && !age.is_met(&root)?
            {
                continue;
            }
            if self.is_safe(root, !is_own, age)? {
                let flag = if is_own { "" } else { " --deps" };
                let command = format!("cargo vendored upgrade {name}@{version}{flag}");
                return Ok(Some((version.clone(), command)));
            }
        }
        Ok(None)
    }

    /// Whether the tree under `root` can be resolved, and, if that is done `afresh`, avoids the
    /// advisory. This reads metadata alone: a real resolution would download every candidate.
    fn is_safe(&self, root: PackageId, afresh: bool, age: &MinimumAge) -> Result<bool, Problem> {
        let (mut pending, mut seen) = (vec![root], BTreeSet::new());
        while let Some(id) = pending.pop() {
            if afresh && id.name == self.subject.package.name && self.advisory.affects(&id.version)
            {
                return Ok(false);
            }
            if !seen.insert(id.clone()) {
                continue;
            }
            for (alias, spec) in self.dependencies(&id)? {
                match self.choose(&alias, &spec, age)? {
                    Choice::Release(id) => pending.push(id),
                    Choice::Elsewhere => {}
                    Choice::Refused => return Ok(false),
                }
            }
        }
        Ok(true)
    }

    /// Names and specs. The metadata lacks the peers that a tree bundles, so those come from the
    /// lock.
    fn dependencies(&self, id: &PackageId) -> Result<Vec<(String, String)>, Problem> {
        let release = self.client.release(&id.name, &id.version)?;
        let mut dependencies = release.dependencies;
        dependencies.extend(release.optional_dependencies);
        for (_, package) in
            self.subject.locked.packages.iter().filter(|(each, _)| each.name == id.name)
        {
            let peers = package.peer_dependencies.iter();
            for (name, range) in peers.filter(|(name, _)| package.dependencies.contains_key(*name))
            {
                dependencies.entry(name.clone()).or_insert_with(|| range.clone());
            }
        }
        Ok(dependencies
            .into_iter()
            .filter(|(name, _)| !self.subject.locked.peers.contains(name))
            .collect())
    }

    fn choose(&self, alias: &str, asked: &str, age: &MinimumAge) -> Result<Choice, Problem> {
        let overridden = self.subject.library.overrides.get(alias);
        let spec = DependencySpec::parse(alias, overridden.map_or(asked, String::as_str));
        // A shipped package's name may be private, so no registry is asked for it.
        if self.subject.locked.shipped().any(|(_, shipped)| shipped.name == spec.name)
            && !self.subject.locked.packages.keys().any(|id| id.name == spec.name)
        {
            return Ok(Choice::Elsewhere);
        }
        let bound = guardrail::bound(self.apps, spec.name, &spec.range()).map(|it| it.version);
        let packument = match self.client.packument(spec.name) {
            Err(NpmError::UnknownPackage { .. }) => return Ok(Choice::Elsewhere),
            other => other?,
        };
        let candidates = versions::for_dependency(&spec, bound.as_ref(), &packument);
        let ceiling = overridden.and_then(|_| {
            let asked = DependencySpec::parse(alias, asked).range();
            guardrail::bound_of_overridden(self.apps, spec.name, &spec.range(), &asked)
        });
        for version in &candidates {
            let id = PackageId::new(spec.name, version);
            if bound.is_some() || age.is_met(&id)? {
                let is_ahead = ceiling.is_some_and(|ceiling| id.version > ceiling.version);
                return Ok(if is_ahead { Choice::Refused } else { Choice::Release(id) });
            }
        }
        Ok(if candidates.is_empty() { Choice::Elsewhere } else { Choice::Refused })
    }
}

/// What `upgrade` would make of one dependency.
enum Choice {
    Release(PackageId),
    /// The registry has none. It may be optional, or ship in its parent's tarball.
    Elsewhere,
    /// It is too new, or ahead of the app.
    Refused,
}

/// Releases from `first` upwards. A prerelease counts only if it is already ours or the app's.
fn candidates<'a>(
    packument: &'a Packument,
    first: &'a Version,
    app: Option<&'a Version>,
) -> impl Iterator<Item = &'a Version> {
    let later = packument.versions.range(first..).map(|(version, _)| version);
    later.filter(move |each| !each.is_prerelease() || *each == first || Some(*each) == app)
}

impl Fix {
    pub fn summary(&self) -> String {
        match self {
            Self::Available { command, .. } => command.replace("cargo vendored ", ""),
            Self::TooNew { command, .. } => command.replace("cargo vendored ", "wait, then "),
            Self::Shipped { inside } => format!("inside {inside}"),
            Self::Blocked { fixed_in } => format!("{fixed_in}, out of reach"),
            Self::Unreleased => "none released".into(),
            Self::Unknown { .. } => "unknown".into(),
        }
    }

    pub fn hint(&self, id: &PackageId) -> String {
        const WAIVE: &str = "or add a [[waivers]] table to registry.toml, with `id`, `library`, `reason` and `expires`";
        let package = &id.name;
        match self {
            Self::Available { command, fixed_in: Some(version), .. } => {
                format!("{package} {version} mends it; run `{command}`")
            }
            Self::Available { command, .. } => format!("run `{command}`, which drops {package}"),
            Self::TooNew { command, .. } => format!(
                "the upgrade that mends it is not yet `min-age-days` old; wait, have the app lock \
                 it, or lower that under [policy], and then run `{command}`"
            ),
            Self::Shipped { inside } => format!(
                "{package} ships inside {inside}, so only another version of {} can mend it; try \
                 one, {WAIVE}",
                inside.name
            ),
            Self::Blocked { fixed_in } => format!(
                "{package} {fixed_in} mends it, but no upgrade within the guardrail gets there; \
                 upgrade the app first, widen a dependency's range with `overrides`, bring the fix \
                 to this release with `cargo vendored patch {id}`, {WAIVE}"
            ),
            Self::Unreleased => format!(
                "no later release mends it; mend it yourself with `cargo vendored patch {id}`, \
                 remove the library, {WAIVE}"
            ),
            Self::Unknown { why } => format!(
                "could not look for an upgrade that mends it: {why}; run the command again once that is mended, {WAIVE}"
            ),
        }
    }
}
