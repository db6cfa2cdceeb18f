//! The registry releases that a lockfile holds, at any depth.

use std::collections::{BTreeSet, HashMap};
use std::sync::OnceLock;

use crate::app::spec::Installed;
use crate::model::app_release::{AppRelease, ReleaseOrigin};

#[derive(Debug, Default, PartialEq, Eq)]
pub struct AppReleases {
    by_name: HashMap<String, Vec<AppRelease>>,
    /// Gathered on first use. Names without a scope are under "".
    servers_by_scope: OnceLock<HashMap<String, BTreeSet<String>>>,
}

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
        self.by_name.entry(name.clone()).or_default().push(locked);
    }

    pub fn of(&self, name: &str) -> &[AppRelease] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The servers that supply packages of `scope` and no name without a scope. Only a scope's
    /// route leads to such a server, so it is no mirror that the app uses for everything.
    pub fn servers_of_scope(&self, scope: &str) -> BTreeSet<&str> {
        let by_scope = self.servers_by_scope.get_or_init(|| {
            let mut by_scope = HashMap::<String, BTreeSet<String>>::new();
            for (name, releases) in &self.by_name {
                let scope = name.split_once('/').map_or("", |(scope, _)| scope);
                let servers = releases.iter().flat_map(AppRelease::servers).map(Into::into);
                by_scope.entry(scope.into()).or_default().extend(servers);
            }
            by_scope
        });
        let of = |scope| {
            BTreeSet::from_iter(by_scope.get(scope).into_iter().flatten().map(String::as_str))
        };
        &of(scope) - &of("")
    }

    /// Leaves one entry for each version, lowest first, with the hashes of all its copies.
    pub fn merge_copies(&mut self) {
        for releases in self.by_name.values_mut() {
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
