//! What is audited: each release in each library's tree.

use std::collections::BTreeMap;

use crate::model::lock::{Lock, LockedLibrary};
use crate::model::manifest::ProjectManifest;
use crate::model::package_id::PackageId;
use crate::model::pinned_library::PinnedLibrary;
use crate::npm::AuditedRelease;

/// One release of one library's tree.
pub struct Subject<'a> {
    pub library: &'a PinnedLibrary,
    pub locked: &'a LockedLibrary,
    pub package: PackageId,
    /// The package whose tarball holds it, if it has none of its own.
    pub shipped_in: Option<&'a PackageId>,
    pub bundled: bool,
}

impl<'a> Subject<'a> {
    pub fn all(manifest: &'a ProjectManifest, lock: &'a Lock) -> Vec<Self> {
        let mut all = Vec::new();
        for library in manifest.libraries.values() {
            let Some(locked) = lock.libraries.get(&library.name) else { continue };
            let mut releases = BTreeMap::<_, bool>::new();
            releases
                .extend(locked.packages.iter().map(|(id, it)| ((id.clone(), None), it.bundled)));
            for (holder, shipped) in locked.shipped() {
                // One tarball can hold several copies of a release.
                let Some(id) = shipped.id() else { continue };
                *releases.entry((id, Some(holder))).or_default() |= shipped.bundled;
            }
            all.extend(releases.into_iter().map(|((package, shipped_in), bundled)| Self {
                library,
                locked,
                package,
                shipped_in,
                bundled,
            }));
        }
        all
    }

    pub fn release(&self) -> AuditedRelease {
        let fetched_as = self.shipped_in.unwrap_or(&self.package).name.clone();
        AuditedRelease { id: self.package.clone(), fetched_as }
    }
}
