//! Keeps each plugin in a folder active, and reloads it when its files change.

mod folder;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use self::folder::{PluginStarter, WatchedFolder};
use super::event::PluginEvent;
use super::handle::Resident;
use super::host::ResidentHost;
use crate::error::WatchError;
use crate::plugin::Plugin;
use crate::sync::ProcessBound;

/// Follows a folder of plugins. Dropping it deactivates them all.
pub struct Watcher(ProcessBound<Arc<WatchedFolder>>);

impl Watcher {
    pub(crate) fn start(
        host: Arc<dyn ResidentHost>,
        root: &Path,
        config: impl Fn(&Plugin) -> Value + Send + Sync + 'static,
        on_event: impl Fn(&Path, PluginEvent) + Send + Sync + 'static,
    ) -> Result<Self, WatchError> {
        let plugins =
            PluginStarter { host, config: Box::new(config), on_event: Arc::new(on_event) };
        Ok(Self(ProcessBound::new(WatchedFolder::start(root, plugins)?)))
    }

    /// The active plugins, by folder. A child of `fork` has none.
    pub fn residents(&self) -> BTreeMap<PathBuf, Arc<Resident>> {
        self.0.get().map(|folder| folder.residents()).unwrap_or_default()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        if let Some(folder) = self.0.get() {
            folder.stop();
        }
    }
}
