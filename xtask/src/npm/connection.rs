//! The way to the registries. It is set up on first use, so work that the cache can answer reads no
//! `.npmrc`.

use std::path::PathBuf;
use std::sync::OnceLock;

use deno_npmrc::NPM_DEFAULT_REGISTRY;

use super::app_install::AppInstall;
use super::environment::Environment;
use super::error::{NpmError, Result};
use super::http::Http;
use super::registry_address::{RegistryAddress, scope_key};
use super::sources;
use crate::model::app_release::ReleaseOrigin;
use crate::model::names;

pub(super) struct Connection {
    /// Whether the user has forbidden every request.
    pub(super) offline: bool,
    pub(super) app: AppInstall,
    project_folder: PathBuf,
    environment: Environment,
    http: OnceLock<Http>,
}

impl Connection {
    pub(super) fn new(
        environment: Environment,
        project_folder: PathBuf,
        app: AppInstall,
        offline: bool,
    ) -> Self {
        Self { offline, app, project_folder, environment, http: OnceLock::new() }
    }

    pub(super) fn http(&self) -> Result<&Http> {
        if let Some(http) = self.http.get() {
            return Ok(http);
        }
        let http = Http::new(sources::load(&self.project_folder, &self.app, &self.environment)?)?;
        Ok(self.http.get_or_init(|| http))
    }

    /// Whether the app's lockfile or settings give the scope of `name` a registry of its own.
    /// Settings that cannot be read may do so.
    pub(super) fn may_route_scope(&self, name: &str) -> bool {
        let Some((scope, _)) = name.split_once('/') else { return false };
        (self.app.private_servers)(name).iter().any(|server| server != NPM_DEFAULT_REGISTRY)
            || self.http().map_or(true, |http| http.npmrc.route(&scope_key(scope)).is_some())
    }

    pub(super) fn registry_of(&self, name: &str) -> Result<RegistryAddress> {
        if !names::is_package(name) {
            return Err(NpmError::InvalidName(name.to_owned()));
        }
        let (npmrc, releases) = (&self.http()?.npmrc, (self.app.releases)(name));
        let prefix = releases.iter().flat_map(|it| &it.origins).find_map(|origin| match origin {
            ReleaseOrigin::Named(prefix) => Some(prefix.as_str()),
            ReleaseOrigin::Server(_) => None,
        });
        let registry = RegistryAddress::of(name, prefix, npmrc)?;
        // Without a hash, only the registry that a scope is routed to can show that it is the
        // app's, by keeping its tarballs where the app got them. No other is even told the name.
        let is_routed =
            name.split_once('/').is_some_and(|(it, _)| npmrc.get(&scope_key(it)).is_some());
        if !is_routed && releases.iter().all(|release| release.integrity.is_empty()) {
            let mut others = releases.iter().filter_map(|it| registry.other_server(it, npmrc));
            if let Some(theirs) = others.next() {
                return Err(NpmError::other_origin(name, Some(theirs), registry.base()));
            }
        }
        if !is_routed && prefix.is_none() {
            let is_private =
                |it: &String| it != NPM_DEFAULT_REGISTRY && !registry.stands_for(it, npmrc);
            if let Some(server) = (self.app.private_servers)(name).into_iter().find(is_private) {
                return Err(NpmError::MissingRoute { name: name.into(), server });
            }
        }
        Ok(registry)
    }
}
