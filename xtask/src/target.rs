//! `NAME[@SPEC]`: what was asked for, and the version that it comes to.

use std::str::FromStr;

use nodejs_semver::{Range, Version};

use crate::app::App;
use crate::guardrail;
use crate::lock::PackageId;
use crate::manifest::names;
use crate::npm::Packument;
use crate::pipeline::Pipeline;
use crate::problem::Problem;

/// A package, and perhaps an exact version, a range or a dist-tag.
#[derive(Clone, Debug)]
pub struct Target {
    /// The package's name.
    pub name: String,
    /// What followed the `@`.
    pub spec: Option<String>,
}

impl FromStr for Target {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, spec) = names::split_spec(text);
        if !names::is_library(name) {
            return Err("expected an npm package's name; give subpaths with `add --module`".into());
        }
        if spec.is_some_and(|spec| spec.trim().is_empty()) {
            return Err("expected a version, a range or a tag after the `@`".into());
        }
        // Build metadata names no other release, so it must not end up in a pin.
        let spec = spec.map(|spec| match spec.split_once('+') {
            Some((exact, _)) if Version::parse(spec).is_ok() => exact,
            _ => spec,
        });
        Ok(Self { name: name.to_owned(), spec: spec.map(str::to_owned) })
    }
}

impl Target {
    /// The exact version asked for, or else the highest one in range that is not ahead of the app.
    /// An exact version needs no network; whether it exists shows when it is fetched.
    pub fn choose(&self, pipeline: &Pipeline, sandbox_only: bool) -> Result<Version, Problem> {
        let name = &self.name;
        let ceiling = ceiling(&pipeline.app, name, sandbox_only)?;
        // A hash shows that the app's version was published, and spares asking the registry.
        let is_published = |version| {
            let id = PackageId::new(name, version);
            pipeline.locked.hashes.contains_key(&id)
                || guardrail::app_hashes(&pipeline.app, &id).next().is_some()
        };
        let version = match (self.spec.as_ref().map(Version::parse), &ceiling) {
            (Some(Ok(exact)), _) => exact,
            (None, Some(app)) if is_published(app) => app.clone(),
            (None, Some(app)) => {
                newest_allowed(&*pipeline.client.packument(name)?, app).unwrap_or(app).clone()
            }
            _ => self.search(&*pipeline.client.packument(name)?, ceiling.as_ref())?,
        };
        match ceiling {
            Some(app) if version > app => Err(guardrail::ahead(name, &version, &app)),
            _ => Ok(version),
        }
    }

    fn search(&self, packument: &Packument, ceiling: Option<&Version>) -> Result<Version, Problem> {
        let (name, spec) = (&self.name, self.spec.as_deref().unwrap_or("latest"));
        if let Some(tagged) = packument.dist_tags.get(spec) {
            return Ok(tagged.clone());
        }
        let range = self.spec.as_ref().map_or(Ok(Range::any()), Range::parse).ok();
        let matching = || {
            let versions = packument.versions.keys();
            versions.filter(|version| range.as_ref().is_some_and(|range| range.satisfies(version)))
        };
        let allowed = matching().rfind(|version| ceiling.is_none_or(|app| *version <= app));
        // If every match is ahead, the lowest is the one to name in the refusal.
        allowed.or_else(|| matching().next()).cloned().ok_or_else(|| {
            Problem::refused("unknown-version", format!("no version of {name} matches `{spec}`"))
                .maybe_hint(newest(packument).map(|newest| format!("the newest is {newest}")))
        })
    }
}

/// The app's version, which no pin may exceed; `None` for a library that only the sandbox uses.
pub fn ceiling(app: &App, name: &str, sandbox_only: bool) -> Result<Option<Version>, Problem> {
    match app.resolve(name) {
        Ok(version) => Ok(Some(version)),
        Err(why) if sandbox_only && why.is_absent() => Ok(None),
        Err(why) => Err(guardrail::unresolved(name, &why)),
    }
}

/// The version tagged `latest`, or else the highest stable one.
pub fn newest(packument: &Packument) -> Option<&Version> {
    let stable = || packument.versions.keys().rfind(|version| !version.is_prerelease());
    packument.dist_tags.get("latest").or_else(stable)
}

/// The app's own version, or else the highest stable one below it.
pub fn newest_allowed<'a>(packument: &'a Packument, app: &Version) -> Option<&'a Version> {
    let mut versions = packument.versions.keys();
    versions.rfind(|version| *version == app || (*version < app && !version.is_prerelease()))
}

/// The versions that a dependency's spec admits, through any `npm:` alias. A dist-tag admits all.
pub fn requested_range(spec: &str) -> Range {
    let range = spec.strip_prefix("npm:").map_or(Some(spec), |alias| names::split_spec(alias).1);
    range.and_then(|range| Range::parse(range).ok()).unwrap_or_else(Range::any)
}
