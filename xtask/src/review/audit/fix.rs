//! The lowest upgrade that rids a library of an advisory, within the guardrail.

use std::collections::BTreeSet;

use nodejs_semver::Version;
use serde::Serialize;

use crate::app::App;
use crate::model::lock::LockedLibrary;
use crate::model::package_id::PackageId;
use crate::model::pinned_library::PinnedLibrary;
use crate::model::problem::Problem;
use crate::model::spec::DependencySpec;
use crate::npm::{Advisory, Client, Packument};
use crate::rules::{guardrail, versions};

/// One vulnerable package of one library.
pub struct FixSearch<'a> {
    pub app: &'a App,
    pub client: &'a Client,
    pub library: &'a PinnedLibrary,
    pub locked: &'a LockedLibrary,
    pub package: &'a PackageId,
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
        let PinnedLibrary { name, version: pinned, sandbox_only, .. } = self.library;
        let ceiling = guardrail::ceiling(self.app, name, sandbox_only.is_some())?;
        let releases = self.client.packument(&self.package.name)?;
        let fixed_in = candidates(&releases, &self.package.version, ceiling.as_ref())
            .find(|version| !self.advisory.affects(version))
            .cloned();
        let is_own = *self.package == PackageId::new(name, pinned);
        for version in candidates(&*self.client.packument(name)?, pinned, ceiling.as_ref()) {
            if ceiling.as_ref().is_some_and(|app| version > app) {
                break;
            }
            let (is_mended, flag) = match is_own {
                true => (!self.advisory.affects(version), ""),
                false => (self.is_safe_afresh(PackageId::new(name, version))?, " --deps"),
            };
            if is_mended {
                let command = format!("cargo vendored upgrade {name}@{version}{flag}");
                return Ok(Fix::Available { version: version.clone(), command, fixed_in });
            }
        }
        Ok(fixed_in.map_or(Fix::Unreleased, |fixed_in| Fix::Blocked { fixed_in }))
    }

    /// Whether a fresh tree under `root` avoids the advisory. This reads metadata alone: a real
    /// resolution would download the tarballs of every candidate.
    fn is_safe_afresh(&self, root: PackageId) -> Result<bool, Problem> {
        let (mut pending, mut seen) = (vec![root], BTreeSet::new());
        while let Some(id) = pending.pop() {
            if id.name == self.package.name && self.advisory.affects(&id.version) {
                return Ok(false);
            }
            if seen.insert(id.clone()) {
                for (alias, spec) in self.dependencies(&id)? {
                    pending.extend(self.choose(&alias, &spec)?);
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
        for (_, package) in self.locked.packages.iter().filter(|(each, _)| each.name == id.name) {
            let peers = package.peer_dependencies.iter();
            for (name, range) in peers.filter(|(name, _)| package.dependencies.contains_key(*name))
            {
                dependencies.entry(name.clone()).or_insert_with(|| range.clone());
            }
        }
        Ok(dependencies.into_iter().filter(|(name, _)| !self.locked.peers.contains(name)).collect())
    }

    fn choose(&self, alias: &str, spec: &str) -> Result<Option<PackageId>, Problem> {
        let spec = self.library.overrides.get(alias).map_or(spec, String::as_str);
        let spec = DependencySpec::parse(alias, spec);
        let bound = guardrail::bound(self.app, spec.name, &spec.range());
        let packument = self.client.packument(spec.name)?;
        let best = versions::for_dependency(&spec, bound.as_ref(), &packument).into_iter().next();
        Ok(best.map(|version| PackageId::new(spec.name, version)))
    }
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
            Self::Blocked { fixed_in } => format!("{fixed_in}, out of reach"),
            Self::Unreleased => "none released".into(),
            Self::Unknown { .. } => "unknown".into(),
        }
    }

    pub fn hint(&self, package: &str) -> String {
        const WAIVE: &str = "or add a [[waivers]] table to registry.toml";
        match self {
            Self::Available { command, fixed_in: Some(version), .. } => {
                format!("{package} {version} mends it; run `{command}`")
            }
            Self::Available { command, .. } => format!("run `{command}`, which drops {package}"),
            Self::Blocked { fixed_in } => format!(
                "{package} {fixed_in} mends it, but no upgrade within the guardrail gets there; \
                 upgrade the app first, widen a dependency's range with `overrides`, {WAIVE}"
            ),
            Self::Unreleased => format!("no later release mends it; remove the library, {WAIVE}"),
            Self::Unknown { why } => format!("could not look for an upgrade that mends it: {why}"),
        }
    }
}
