//! What a worker is started for.

use std::path::PathBuf;
use std::sync::Arc;

use sandbox_protocol::{GrantedLibrary, Grants, Limits, VERSION, WorkerSetup};
use sandbox_registry::{LibraryOutline, Registry};

use super::message::MessageSink;
use super::time_zone;
use crate::plugin::Plugin;

/// What all workers of one sandbox have in common.
#[derive(Default)]
pub(crate) struct WorkerSettings {
    pub(crate) registry: Registry,
    pub(crate) limits: Limits,
    pub(crate) app_version: String,
    /// `None` for the host's own.
    pub(crate) time_zone: Option<String>,
    pub(crate) executable: Option<PathBuf>,
    pub(crate) messages: Option<MessageSink>,
}

/// A worker serves one version of one plugin, under one identity and one set of grants.
pub(crate) struct WorkerSpec {
    pub(crate) settings: Arc<WorkerSettings>,
    pub(crate) plugin: Plugin,
    pub(crate) grants: Grants,
}

impl WorkerSpec {
    pub(crate) fn limits(&self) -> &Limits {
        &self.settings.limits
    }

    pub(super) fn setup(&self) -> WorkerSetup {
        let granted = |library: &LibraryOutline| GrantedLibrary {
            name: library.name.clone(),
            modules: library.modules.clone(),
            peers: library.peers.clone(),
            dynamic_code: library.dynamic_code,
        };
        WorkerSetup {
            version: VERSION.into(),
            limits: self.limits().clone(),
            time_zone: self
                .settings
                .time_zone
                .as_deref()
                .map_or_else(time_zone::of_host, time_zone::of),
            grants: self.grants.clone(),
            reports_missing_grants: !self.plugin.declares_permissions(),
            main: self.plugin.main().into(),
            files: self.plugin.files().clone(),
            libraries: self.libraries().into_iter().map(granted).collect(),
            app_version: self.settings.app_version.clone(),
        }
    }

    /// None for a library that the grants do not reach.
    pub(super) fn bytecode(&self, library: &str) -> Option<&[u8]> {
        let is_granted = self.libraries().iter().any(|granted| granted.name == library);
        self.settings.registry.bytecode(library).filter(|_| is_granted)
    }

    fn libraries(&self) -> Vec<&LibraryOutline> {
        self.settings.registry.reachable(&self.grants.modules)
    }
}
