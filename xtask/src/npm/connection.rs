//! The way to the registries. It is set up on first use, so work that the cache can answer reads no
//! `.npmrc`.

use std::path::PathBuf;
use std::sync::OnceLock;

use super::environment::Environment;
use super::error::{NpmError, Result};
use super::http::Http;
use super::npmrc::Npmrc;
use super::registry_address::RegistryAddress;
use crate::model::names;

pub(super) struct Connection {
    /// Whether the user has forbidden every request.
    pub(super) offline: bool,
    npmrc_folders: Vec<PathBuf>,
    environment: Environment,
    http: OnceLock<Http>,
}

impl Connection {
    pub(super) fn new(
        environment: Environment,
        npmrc_folders: Vec<PathBuf>,
        offline: bool,
    ) -> Self {
        Self { offline, npmrc_folders, environment, http: OnceLock::new() }
    }

    pub(super) fn http(&self) -> Result<&Http> {
        if let Some(http) = self.http.get() {
            return Ok(http);
        }
        let http = Http::new(Npmrc::load(&self.npmrc_folders, self.environment.clone())?)?;
        Ok(self.http.get_or_init(|| http))
    }

    pub(super) fn registry_of(&self, name: &str) -> Result<RegistryAddress> {
        if !names::is_package(name) {
            return Err(NpmError::InvalidName(name.to_owned()));
        }
        Ok(RegistryAddress::of(name, &self.http()?.npmrc)?)
    }
}
