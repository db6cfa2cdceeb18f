//! Choosing a version among those that a registry has: for a pin, and for a dependency.

use jiff::{SignedDuration, Timestamp};
use nodejs_semver::{Range, Version};

use super::guardrail::{self, Comparison, PinStatus};
use crate::app::AppVersion;
use crate::model::code::ProblemCode;
use crate::model::problem::Problem;
use crate::model::spec::{DependencyRange, DependencySpec, LibrarySpec};
use crate::npm::{Packument, UnpackedPackage};

/// The Node whose behaviour the sandbox's built-ins follow.
const NODE: (u64, u64, u64) = (20, 20, 0);

/// The versions in `range` that are not above `ceiling`, highest first.
fn allowed<'a>(
    packument: &'a Packument,
    range: &Range,
    ceiling: Option<&Version>,
) -> impl Iterator<Item = &'a Version> {
    let highest_first = packument.versions.keys().rev();
    highest_first.filter(move |version| range.satisfies(version) && is_within(version, ceiling))
}

/// Whether `version` is in `range`, and not above `ceiling`.
pub fn is_allowed(version: &Version, range: &DependencyRange, ceiling: Option<&Version>) -> bool {
    range.satisfies(version) && is_within(version, ceiling)
}

fn is_within(version: &Version, ceiling: Option<&Version>) -> bool {
    ceiling.is_none_or(|ceiling| version <= ceiling)
}

/// The version tagged `latest`, or else the highest stable one.
pub fn newest(packument: &Packument) -> Option<&Version> {
    packument.dist_tags.get("latest").or_else(|| highest_stable(packument, None))
}

/// The highest version that a library could be pinned to.
pub fn highest_pin<'a>(pin: &Comparison, packument: &'a Packument) -> Option<&'a Version> {
    if pin.status == PinStatus::SandboxOnly {
        return newest(packument);
    }
    newest_allowed(packument, pin.app.as_ref()?)
}

/// The app's own version, or else the highest stable one below it.
fn newest_allowed<'a>(packument: &'a Packument, app: &Version) -> Option<&'a Version> {
    let own = packument.versions.get_key_value(app).map(|(version, _)| version);
    own.or_else(|| highest_stable(packument, Some(app)))
}

fn highest_stable<'a>(packument: &'a Packument, ceiling: Option<&Version>) -> Option<&'a Version> {
    allowed(packument, &Range::any(), ceiling).find(|version| !version.is_prerelease())
}

/// The pin for `spec`, where that takes no question to the registry: an exact version, or the app's
/// if some hash shows that it was published.
pub fn pin_without_registry(
    spec: &LibrarySpec,
    ceiling: Option<&Version>,
    has_known_hash: impl Fn(&Version) -> bool,
) -> Option<Version> {
    match &spec.spec {
        Some(text) => Version::parse(text).ok(),
        None => ceiling.filter(|app| has_known_hash(app)).cloned(),
    }
}

/// The pin for a tag, a range or no spec. It is above `ceiling` only if every match is.
pub fn pin(
    spec: &LibrarySpec,
    ceiling: Option<&Version>,
    packument: &Packument,
) -> Result<Version, Problem> {
    if let (None, Some(app)) = (&spec.spec, ceiling) {
        return Ok(newest_allowed(packument, app).unwrap_or(app).clone());
    }
    let (name, text) = (&spec.name, spec.spec.as_deref().unwrap_or("latest"));
    let in_range = || {
        let range = spec.spec.as_ref().map_or(Ok(Range::any()), Range::parse).ok()?;
        // If every match is ahead, the lowest is the one to name in the refusal.
        let highest = allowed(packument, &range, ceiling).next();
        highest.or_else(|| allowed(packument, &range, None).last())
    };
    packument.dist_tags.get(text).or_else(in_range).cloned().ok_or_else(|| {
        let message = format!("no version of {name} matches `{text}`");
        let hint = match newest(packument) {
            Some(newest) => format!("name a version that the registry has: the newest is {newest}"),
            None => format!("name one that `npm view {name} versions` lists"),
        };
        Problem::refused(ProblemCode::UnknownVersion, message).hint(hint).or_any_version_of(name)
    })
}

/// What can stand in for `best` as the pin for `spec`, highest first. Nothing can for a tag.
pub fn fallbacks<'a>(
    spec: &LibrarySpec,
    best: &Version,
    packument: &'a Packument,
) -> Vec<&'a Version> {
    let range = spec.spec.as_ref().map_or(Ok(Range::any()), Range::parse);
    range.map(|range| allowed(packument, &range, Some(best)).collect()).unwrap_or_default()
}

/// The pin for a library whose dependencies alone are to move: `pinned`, unless that is ahead.
pub fn kept_pin(pinned: &Version, ceiling: Option<&Version>) -> Version {
    ceiling.map_or(pinned, |app| app.min(pinned)).clone()
}

/// Refuses a pin that is above `ceiling`.
pub fn refuse_ahead(
    name: &str,
    pin: Version,
    ceiling: Option<&AppVersion>,
) -> Result<Version, Problem> {
    match ceiling {
        Some(app) if pin > app.version => Err(guardrail::ahead(name, &pin, app)),
        _ => Ok(pin),
    }
}

/// The versions that a dependency may get, best first. `bound` is the highest that the app locks in
/// its range.
pub fn for_dependency<'a>(
    spec: &DependencySpec,
    bound: Option<&Version>,
    packument: &'a Packument,
) -> Vec<&'a Version> {
    let range = spec.range();
    let tagged = packument.dist_tags.get(spec.tag().unwrap_or("latest"));
    // npm takes the version of a named tag whatever it is, and `latest` unless it is deprecated.
    let is_deprecated = |version: &Version| packument.versions[version].deprecated.is_some();
    let first = tagged.filter(|tagged| {
        packument.versions.contains_key(*tagged)
            && range.satisfies(tagged)
            && (spec.tag().is_some() || !is_deprecated(tagged))
    });
    let is_candidate = |version: &&Version| {
        (range.asks_for(version) || [first, bound].contains(&Some(version)))
            && is_within(version, bound)
            && (spec.tag().is_none() || Some(*version) <= first)
    };
    let mut versions = Vec::from_iter(packument.versions.keys().rev().filter(is_candidate));
    if bound.is_none() {
        // If the first is too new, the releases before it come next.
        versions.sort_by_key(|version| {
            let is_beyond = first.is_some_and(|first| *version > first);
            (Some(*version) != first, is_deprecated(version), is_beyond)
        });
    }
    versions
}

/// Whether a release is `days` old. One without a date counts as new.
pub fn is_old_enough(published: Option<Timestamp>, now: Timestamp, days: u32) -> bool {
    let minimum = SignedDuration::from_hours(24 * i64::from(days));
    published.is_some_and(|published| now.duration_since(published) >= minimum)
}

/// Whether a package's `engines` rule out the Node that the sandbox follows. Like npm, resolution
/// avoids such a release where the range leaves a choice.
pub fn needs_newer_node(package: &UnpackedPackage) -> bool {
    let engines = package.package_json.json["engines"]["node"].as_str();
    let lowest = engines.and_then(|range| Range::parse(range).ok()?.min_version());
    lowest.is_some_and(|lowest| lowest > Version::from(NODE))
}
