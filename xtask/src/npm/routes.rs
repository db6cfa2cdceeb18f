//! Each app's own way to the registries, and which of them a package takes.

use std::collections::BTreeSet;
use std::sync::Arc;

use nodejs_semver::Version;

use super::cache::Cache;
use super::connection::Connection;
use super::error::{NpmError, Result};
use super::metadata::Metadata;
use super::provenance::ProvenanceClient;
use super::same_package;
use super::tarballs::Tarballs;
use crate::model::integrity::Integrity;

/// The registries as one app's settings name them.
pub(super) struct AppRoute {
    pub(super) connection: Arc<Connection>,
    pub(super) metadata: Arc<Metadata>,
    pub(super) tarballs: Tarballs,
    pub(super) provenance: ProvenanceClient,
}

/// One for each app. There is at least one.
pub(super) struct AppRoutes(Vec<AppRoute>);

impl AppRoutes {
    pub(super) fn new(connections: impl Iterator<Item = Connection>, cache: &Arc<Cache>) -> Self {
        let route = |connection: Arc<Connection>| {
            let metadata = Arc::new(Metadata::new(connection.clone(), cache.clone()));
            let tarballs = Tarballs {
                connection: connection.clone(),
                cache: cache.clone(),
                metadata: metadata.clone(),
            };
            let provenance =
                ProvenanceClient::new(connection.clone(), cache.clone(), metadata.clone());
            AppRoute { connection, metadata, tarballs, provenance }
        };
        Self(connections.map(Arc::new).map(route).collect())
    }

    /// The route by which `name` is asked for.
    pub(super) fn of(&self, name: &str) -> &AppRoute {
        self.concerned(name)[0]
    }

    /// The routes of the apps that lock `name`, that of its lowest release first. If none does,
    /// those that keep its scope private, so that no other registry hears the name; or else all.
    pub(super) fn concerned(&self, name: &str) -> Vec<&AppRoute> {
        if let [only] = &self.0[..] {
            return vec![only];
        }
        let lowest = |route: &AppRoute| {
            (route.connection.app.releases)(name).into_iter().next().map(|it| it.version)
        };
        let mut routes = Vec::from_iter(self.0.iter().filter(|route| lowest(route).is_some()));
        routes.sort_by_key(|route| lowest(route));
        if routes.is_empty() {
            routes.extend(self.0.iter().filter(|route| route.connection.may_route_scope(name)));
        }
        if routes.is_empty() { self.0.iter().collect() } else { routes }
    }

    /// Checks that a release with these bytes is what every concerned app would get. An app that
    /// locks the release with a hash is compared by that, and its registry is not asked.
    pub(super) fn check_shared(
        &self,
        name: &str,
        version: &Version,
        ours: &Integrity,
    ) -> Result<()> {
        let routes = self.concerned(name);
        let lacks_hash =
            |route: &&&AppRoute| !same_package::has_hash_of(&route.connection, name, version);
        if routes.len() == 1 || !routes.iter().any(|route| lacks_hash(&route)) {
            return Ok(());
        }
        let registries = routes.iter().map(|route| route.connection.registry_of(name));
        let registries = registries.map(|registry| Ok(registry?.base().clone()));
        let is_one_registry = registries.collect::<Result<BTreeSet<_>>>()?.len() == 1;
        for AppRoute { connection, tarballs, .. } in routes.iter().filter(lacks_hash) {
            tarballs.check_registry(name, version)?;
            if !is_one_registry && !tarballs.serves(name, version, ours)? {
                return Err(NpmError::AppsDiffer {
                    package: format!("{name}@{version}"),
                    app: connection.app.folder.clone(),
                    registry: connection.registry_of(name)?.base().origin().ascii_serialization(),
                });
            }
        }
        Ok(())
    }
}
