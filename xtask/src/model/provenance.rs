//! Who built a release, and what the lock remembers of that.

use nodejs_semver::Version;
use serde::{Deserialize, Serialize};

/// The CI build that made a tarball, as its signing certificate states it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Provenance {
    /// The source repository's URL.
    pub repository: String,
    /// The forge's number for it, which a new repository of the same name does not get. Early
    /// certificates have none.
    pub repository_id: Option<String>,
    /// The workflow's file in that repository, then `@` and the git ref.
    pub workflow: String,
    /// The commit that was built.
    pub commit: String,
}

/// The repository that a package's next release is expected from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct ExpectedSource {
    /// The version whose provenance showed it.
    pub last_verified: Version,
    pub expected_repository: String,
    pub expected_repository_id: Option<String>,
}

/// A release's `provenance` table in the lock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a provenance table as the tool writes it")]
pub enum ProvenanceRecord {
    Verified(Provenance),
    /// A person accepted this release without provenance. Later ones are still held to the last.
    Unverified(ExpectedSource),
}

impl ExpectedSource {
    /// What `provenance` of the release at `version` makes us expect.
    pub fn after(version: &Version, provenance: &Provenance) -> Self {
        Self {
            last_verified: version.clone(),
            expected_repository: provenance.repository.clone(),
            expected_repository_id: provenance.repository_id.clone(),
        }
    }

    /// Whether `found` names this repository. Forges ignore the case of names.
    pub fn has_same_name(&self, found: &Provenance) -> bool {
        self.expected_repository.eq_ignore_ascii_case(&found.repository)
    }

    /// Whether `found` is from this very repository, and not another that took its name.
    pub fn is_met_by(&self, found: &Provenance) -> bool {
        let ids = self.expected_repository_id.as_ref().zip(found.repository_id.as_ref());
        self.has_same_name(found) && ids.is_none_or(|(expected, found)| expected == found)
    }
}

impl ProvenanceRecord {
    pub fn verified(&self) -> Option<&Provenance> {
        match self {
            Self::Verified(provenance) => Some(provenance),
            Self::Unverified(_) => None,
        }
    }

    /// What this record of the release at `version` expects of the next.
    pub fn expected_source(&self, version: &Version) -> ExpectedSource {
        match self {
            Self::Verified(provenance) => ExpectedSource::after(version, provenance),
            Self::Unverified(expected) => expected.clone(),
        }
    }
}
