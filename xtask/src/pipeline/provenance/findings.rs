//! What a build is told about provenance, and what it finds besides the lock's records.

use std::collections::BTreeMap;

use crate::model::accepted::AcceptedRelease;
use crate::model::manifest::ProjectManifest;
use crate::model::package_id::PackageId;
use crate::model::problem::Problem;
use crate::rules::provenance::unchecked;

/// What the command line says.
#[derive(Clone, Default)]
pub struct ProvenanceOptions {
    /// Releases to accept if they fall short, each with the reason.
    pub accept: BTreeMap<PackageId, String>,
    /// Ask again about releases that are locked already.
    pub update: bool,
}

/// A release in the tree of a library, or with `None` among the bundler's packages.
pub(super) type HeldRelease = (Option<String>, PackageId);

/// Keyed by release, because a library whose peers change is built more than once.
#[derive(Default)]
pub struct ProvenanceFindings {
    pub(super) problems: BTreeMap<HeldRelease, Problem>,
    pub(super) accepted: BTreeMap<HeldRelease, AcceptedRelease>,
    pub(super) mended: BTreeMap<PackageId, Problem>,
    /// Each with the reason.
    pub(super) unchecked_provenance: BTreeMap<PackageId, String>,
    pub(super) unchecked_signatures: BTreeMap<PackageId, String>,
}

impl ProvenanceFindings {
    pub fn problems(&self) -> Vec<Problem> {
        self.problems.values().cloned().collect()
    }

    pub fn warnings(&self) -> Vec<Problem> {
        let provenance = unchecked("provenance", &self.unchecked_provenance);
        let signatures = unchecked("registry's signature", &self.unchecked_signatures);
        self.mended.values().cloned().chain(provenance).chain(signatures).collect()
    }

    /// `manifest` with the reason for each release that the command line accepted.
    pub fn with_acceptances(&self, manifest: &ProjectManifest) -> Result<ProjectManifest, Problem> {
        self.accepted.iter().try_fold(manifest.clone(), |manifest, ((library, id), accepted)| {
            manifest.with_accepted_release(library.as_deref(), id, accepted)
        })
    }
}
