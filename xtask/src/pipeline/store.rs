//! Verified packages, each fetched and unpacked once in a build.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use super::Job;
use crate::guardrail;
use crate::lock::PackageId;
use crate::npm::{self, Integrity};
use crate::problem::Problem;

/// A tarball's content, and the hash that it was checked against.
#[derive(Clone)]
pub struct Fetched {
    pub integrity: Integrity,
    pub package: Arc<npm::Package>,
}

type Slot = Arc<OnceLock<Result<Fetched, Problem>>>;

#[derive(Default)]
pub struct Store(Mutex<BTreeMap<PackageId, Slot>>);

impl Job<'_> {
    /// The package, held to the lock's hash if the lock has one.
    pub fn fetch(&self, id: &PackageId) -> Result<Fetched, Problem> {
        let mut slots = self.store.0.lock().expect("no job runs under this lock");
        let slot = slots.entry(id.clone()).or_default().clone();
        drop(slots);
        let fetch = || {
            let _step = self.progress.step("Fetching", id);
            let tarball = self.tarball(id)?;
            Ok(Fetched {
                integrity: tarball.integrity().clone(),
                package: tarball.unpack()?.into(),
            })
        };
        slot.get_or_init(fetch).clone()
    }

    fn tarball(&self, id: &PackageId) -> Result<npm::Tarball, npm::Error> {
        let fetch = |hash| self.pipeline.client.fetch(&id.name, &id.version, hash);
        if let Some(locked) = self.pipeline.locked.hashes.get(id) {
            return fetch(Some(locked));
        }
        // The app's hash finds a cached tarball without the network. If the registry disagrees
        // with it, the guardrail is what says so.
        let from_app = guardrail::app_hashes(&self.pipeline.app, id).find_map(|h| h.parse().ok());
        match fetch(from_app.as_ref()) {
            Err(npm::Error::IntegrityMismatch { locked: true, .. }) => fetch(None),
            other => other,
        }
    }
}
