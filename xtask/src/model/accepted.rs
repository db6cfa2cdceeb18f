//! Releases that a person let in although their provenance is missing or from a new repository.

use std::collections::BTreeMap;

use crate::model::package_id::PackageId;

/// An `accept-provenance` table. Each entry covers one exact release, so never the next takeover.
pub type AcceptedReleases = BTreeMap<PackageId, AcceptedRelease>;

/// One entry of that table.
#[derive(Clone, Debug)]
pub struct AcceptedRelease {
    /// The repository that it may come from; `None` lets it in without provenance.
    pub repository: Option<String>,
    /// Why it is trusted.
    pub reason: String,
}
