//! Verified packages, each fetched and unpacked once in a build.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use crate::app::Apps;
use crate::model::integrity::Integrity;
use crate::model::package_id::PackageId;
use crate::model::problem::Problem;
use crate::npm::{Client, NpmError, Tarball, UnpackedPackage};
use crate::pipeline::progress::{Progress, ShownTask};
use crate::rules::guardrail;

/// A tarball's content, and the hash that it was checked against.
#[derive(Clone)]
pub struct FetchedPackage {
    pub integrity: Integrity,
    pub package: Arc<UnpackedPackage>,
}

type PackageSlot = Arc<OnceLock<Result<FetchedPackage, Problem>>>;

/// Threads that want the same package share one download.
pub struct PackageFetcher<'a> {
    pub(super) client: &'a Client,
    /// The hash that each release in the lock must have.
    pub(super) locked_hashes: &'a BTreeMap<PackageId, Integrity>,
    apps: &'a Apps,
    progress: &'a dyn Progress,
    slots: Mutex<BTreeMap<PackageId, PackageSlot>>,
}

impl<'a> PackageFetcher<'a> {
    pub fn new(
        client: &'a Client,
        locked_hashes: &'a BTreeMap<PackageId, Integrity>,
        apps: &'a Apps,
        progress: &'a dyn Progress,
    ) -> Self {
        Self { client, locked_hashes, apps, progress, slots: Mutex::default() }
    }

    /// The package, held to the lock's hash if the lock has one.
    pub fn fetch(&self, id: &PackageId) -> Result<FetchedPackage, Problem> {
        let mut slots = self.slots.lock().expect("nothing runs under this lock");
        let slot = slots.entry(id.clone()).or_default().clone();
        drop(slots);
        let fetch = || {
            let _task = ShownTask::start(self.progress, "Fetching", id);
            let tarball = self.tarball(id)?;
            Ok(FetchedPackage {
                integrity: tarball.integrity().clone(),
                package: tarball.unpack()?.into(),
            })
        };
        slot.get_or_init(fetch).clone()
    }

    fn tarball(&self, id: &PackageId) -> Result<Tarball, NpmError> {
        let fetch = |hash| self.client.fetch(&id.name, &id.version, hash);
        if let Some(locked) = self.locked_hashes.get(id) {
            return fetch(Some(locked));
        }
        // The app's hash finds a cached tarball without the network. If the registry disagrees
        // with it, the guardrail reports that.
        let from_app = guardrail::app_hashes(self.apps, id).find_map(|h| h.parse().ok());
        let tarball = match fetch(from_app.as_ref()) {
            Err(NpmError::IntegrityMismatch { locked: true, .. }) => fetch(None),
            other => other,
        }?;
        self.client.check_shared(&id.name, &id.version, tarball.integrity())?;
        Ok(tarball)
    }
}
