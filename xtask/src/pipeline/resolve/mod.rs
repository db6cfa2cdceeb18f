//! Step 1: from a pin to its [`DependencyTree`] of verified packages.

mod age;
mod bundler;
mod chooser;
mod fetcher;
mod pin;
mod tree;
mod updates;
mod walk;

pub use age::MinimumAge;
pub use bundler::Bundler;
pub use pin::{named_version, pin};
pub use tree::DependencyTree;
pub use updates::AllowedUpdates;

use super::progress::Progress;
use crate::app::Apps;
use crate::model::lock::{Lock, StoredLock};
use crate::model::manifest::ProjectManifest;
use crate::model::pinned_library::PinnedLibrary;
use crate::model::problem::Problem;
use crate::npm::Client;
use chooser::DependencyChooser;
use fetcher::PackageFetcher;

/// Resolves the libraries and the bundler of one manifest, and fetches each package once.
pub struct Resolver<'a> {
    manifest: &'a ProjectManifest,
    lock: &'a Lock,
    apps: &'a Apps,
    age: MinimumAge<'a>,
    fetcher: PackageFetcher<'a>,
    progress: &'a dyn Progress,
}

impl<'a> Resolver<'a> {
    pub fn new(
        manifest: &'a ProjectManifest,
        stored: &'a StoredLock,
        apps: &'a Apps,
        client: &'a Client,
        progress: &'a dyn Progress,
    ) -> Self {
        let fetcher = PackageFetcher::new(client, &stored.hashes, apps, progress);
        let age = MinimumAge::new(manifest, stored, apps, client);
        Self { manifest, lock: &stored.lock, apps, age, fetcher, progress }
    }

    pub fn tree(
        &self,
        library: &PinnedLibrary,
        updates: AllowedUpdates,
    ) -> Result<DependencyTree, Problem> {
        let Self { manifest, lock, apps, fetcher, .. } = self;
        let chooser = DependencyChooser::new(library, lock, updates, self.age, apps, fetcher)?;
        walk::tree(library, manifest, &chooser, fetcher)
    }

    pub fn bundler(&self, updates: AllowedUpdates) -> Result<Bundler, Problem> {
        bundler::bundler(self.manifest, self.lock, updates, &self.fetcher, self.progress)
    }
}
