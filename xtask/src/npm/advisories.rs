//! Advisories, as registries write them.

use std::collections::BTreeMap;
use std::fmt;

use nodejs_semver::{Range, Version};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::request_error::RequestFault;
use crate::model::integrity::sha256;

/// A known vulnerability. Its texts are the registry's: escape them before showing them.
#[derive(Debug, Clone)]
pub struct Advisory {
    /// The GHSA id where the address has one, or else the registry's own id, or else a digest of
    /// the advisory, so that each can be waived.
    pub id: String,
    /// Where to read more.
    pub url: String,
    /// One line on what is wrong.
    pub title: String,
    /// How bad it is.
    pub severity: Severity,
    /// The range as the registry wrote it; [`Advisory::affects`] applies it.
    pub vulnerable_versions: String,
    range: Range,
}

/// npm's scale, lowest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Info,
    Low,
    Moderate,
    High,
    Critical,
}

#[derive(Deserialize)]
struct WireAdvisory {
    #[serde(default)]
    id: Value,
    url: Option<String>,
    title: Option<String>,
    severity: Option<String>,
    vulnerable_versions: Option<String>,
}

/// The advisories of a bulk reply, by package.
pub(super) fn parse(json: &[u8]) -> Result<BTreeMap<String, Vec<Advisory>>, RequestFault> {
    let answer: BTreeMap<String, Vec<WireAdvisory>> =
        serde_json::from_slice(json).map_err(RequestFault::from_json)?;
    answer
        .into_iter()
        .map(|(name, list)| {
            Ok((name, list.into_iter().map(Advisory::from_wire).collect::<Result<_, _>>()?))
        })
        .collect()
}

impl Advisory {
    /// Whether `version` is vulnerable. Prereleases within the range are.
    pub fn affects(&self, version: &Version) -> bool {
        self.range.satisfies_with_prerelease(version, true)
            || version.is_prerelease() && self.starts_before_release_of(version)
    }

    /// For npm, `>=2`, `2.x` and `2.0.0 - 3.0.0` begin at `2.0.0-0`. For `nodejs_semver` they
    /// begin at `2.0.0`, which would call a vulnerable prerelease safe.
    fn starts_before_release_of(&self, prerelease: &Version) -> bool {
        let release = Version::from((prerelease.major(), prerelease.minor(), prerelease.patch()));
        let admits = |bound: &str| {
            let starts_early = bound.contains(" - ") || !bound.contains(&release.to_string());
            Range::parse(bound).is_ok_and(|range| {
                range.satisfies_with_prerelease(prerelease, true)
                    || starts_early && range.satisfies(&release)
            })
        };
        self.vulnerable_versions.split("||").any(|alternative| bounds(alternative).all(admits))
    }

    /// As in npm, a missing range means every version, and a missing severity is high.
    fn from_wire(wire: WireAdvisory) -> Result<Self, RequestFault> {
        let vulnerable_versions = wire.vulnerable_versions.unwrap_or_else(|| "*".into());
        let range = Range::parse(&vulnerable_versions).map_err(|_| {
            RequestFault::Malformed(format!("{vulnerable_versions:?} is not a range of versions"))
        })?;
        let url = wire.url.unwrap_or_default();
        let ghsa = url.split(['/', '?', '#']).find(|part| part.starts_with("GHSA-"));
        let title = wire.title.unwrap_or_default();
        let id = match (ghsa, &wire.id) {
            (Some(ghsa), _) => ghsa.to_owned(),
            (None, Value::String(id)) if !id.trim().is_empty() => id.clone(),
            (None, Value::Number(id)) => id.to_string(),
            _ => sha256(format!("{title}\n{url}\n{vulnerable_versions}"))[..16].to_owned(),
        };
        Ok(Self {
            id,
            title,
            severity: match wire.severity.as_deref() {
                Some("info") => Severity::Info,
                Some("low") => Severity::Low,
                Some("moderate" | "medium") => Severity::Moderate,
                Some("critical") => Severity::Critical,
                _ => Severity::High,
            },
            url,
            vulnerable_versions,
            range,
        })
    }
}

/// The comparators of `>= 2 <3`. A hyphen range counts as one.
fn bounds(alternative: &str) -> impl Iterator<Item = &str> {
    let (is_hyphenated, mut has_version) = (alternative.contains(" - "), false);
    alternative.trim().split(move |character: char| {
        let is_end = character == ' ' && has_version && !is_hyphenated;
        has_version = !" <>=~^".contains(character);
        is_end
    })
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
