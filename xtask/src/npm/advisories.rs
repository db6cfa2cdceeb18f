//! npm's bulk advisory endpoint.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use nodejs_semver::{Range, Version};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::connection::Connection;
use super::error::{NpmError, Result};
use super::http::{JSON, RegistryQuery};
use super::registry_address::RegistryAddress;
use super::request_error::RequestFault;

/// A known vulnerability. Its texts are the registry's: escape them before showing them.
#[derive(Debug, Clone)]
pub struct Advisory {
    /// The GHSA id where the address has one, or else the registry's own number.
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
    id: Value,
    url: Option<String>,
    title: Option<String>,
    severity: Option<String>,
    vulnerable_versions: Option<String>,
}

/// Asks each registry about its own packages.
pub(super) fn ask(
    connection: &Connection,
    packages: &BTreeMap<String, BTreeSet<Version>>,
) -> Result<BTreeMap<String, Vec<Advisory>>> {
    if connection.offline {
        return Err(NpmError::OfflineAudit);
    }
    let mut questions = BTreeMap::<RegistryAddress, serde_json::Map<String, Value>>::new();
    for (name, versions) in packages {
        let versions = versions.iter().map(Version::to_string).collect();
        questions.entry(connection.registry_of(name)?).or_default().insert(name.clone(), versions);
    }
    let mut found = BTreeMap::new();
    for (registry, question) in &questions {
        let what = "security advisories";
        let url = registry.url("-/npm/v1/security/advisories/bulk");
        let body = Value::from(question.clone()).to_string();
        let json = connection.http()?.send(&RegistryQuery {
            what,
            registry,
            url,
            accept: JSON,
            body: Some(&body),
        })?;
        let answer =
            parse(&json).map_err(|fault| NpmError::request(fault, registry.base(), what))?;
        for (name, mut advisories) in
            answer.into_iter().filter(|(name, _)| question.contains_key(name))
        {
            advisories
                .retain(|advisory| packages[&name].iter().any(|version| advisory.affects(version)));
            advisories.sort_by(|a, b| b.severity.cmp(&a.severity).then_with(|| a.id.cmp(&b.id)));
            if !advisories.is_empty() {
                found.insert(name, advisories);
            }
        }
    }
    Ok(found)
}

fn parse(json: &[u8]) -> Result<BTreeMap<String, Vec<Advisory>>, RequestFault> {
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
        Ok(Self {
            id: ghsa.or(wire.id.as_str()).map_or_else(|| wire.id.to_string(), str::to_owned),
            title: wire.title.unwrap_or_default(),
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
