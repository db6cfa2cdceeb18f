//! One view of a library's packages and of the bundler's, for what treats them alike.

use crate::model::integrity::Integrity;
use crate::model::package_id::PackageId;
use crate::model::provenance::{Provenance, ProvenanceRecord};

/// A release, with its hash and its provenance.
#[derive(Clone)]
pub struct LockedRelease<'a> {
    pub id: PackageId,
    /// `None` for the package `esbuild`, which only lists the platforms and has no hash in the lock.
    pub integrity: Option<&'a Integrity>,
    pub record: Option<&'a ProvenanceRecord>,
}

impl<'a> LockedRelease<'a> {
    pub fn verified(&self) -> Option<&'a Provenance> {
        self.record?.verified()
    }
}
