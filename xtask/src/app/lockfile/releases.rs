//! The registry releases that a lockfile holds, at any depth.

use std::collections::HashMap;

use crate::app::spec::Installed;
use crate::model::app_release::{AppRelease, ReleaseOrigin};

/// By package name.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct AppReleases(HashMap<String, Vec<AppRelease>>);

impl AppReleases {
    /// Notes `source` if it is a release. `integrity` may hold several hashes.
    pub fn add(
        &mut self,
        source: &Installed,
        integrity: Option<&str>,
        origin: Option<ReleaseOrigin>,
    ) {
        let Installed::Release { name, version } = source else { return };
        let hashes = integrity.unwrap_or_default().split_ascii_whitespace();
        let locked = AppRelease {
            version: version.clone(),
            integrity: hashes.map(Into::into).collect(),
            origins: Vec::from_iter(origin),
        };
        self.0.entry(name.clone()).or_default().push(locked);
    }

    pub fn of(&self, name: &str) -> &[AppRelease] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    /// Leaves one entry for each version, lowest first, with the hashes of all its copies.
    pub fn merge_copies(&mut self) {
        for releases in self.0.values_mut() {
            releases.sort_by(|a, b| a.version.cmp(&b.version));
            releases.dedup_by(|copy, kept| {
                let is_copy = copy.version == kept.version;
                if is_copy {
                    kept.integrity.append(&mut copy.integrity);
                    kept.origins.append(&mut copy.origins);
                }
                is_copy
            });
            for release in releases {
                release.integrity.sort();
                release.integrity.dedup();
                release.origins.sort();
                release.origins.dedup();
            }
        }
    }
}
