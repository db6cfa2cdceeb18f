//! What a sandbox remembers about each version of a plugin.

use std::collections::HashMap;
use std::sync::Mutex;

use super::loaded::{Plugin, PluginVersion};
use crate::sync::lock;

/// A value for each version of a plugin. It does not keep the plugins alive.
pub(crate) struct PerPlugin<T>(Mutex<HashMap<PluginVersion, T>>);

impl<T: Clone> PerPlugin<T> {
    pub(crate) fn get(&self, plugin: &Plugin) -> Option<T> {
        lock(&self.0).get(&plugin.version()).cloned()
    }

    /// Gives the value that was there.
    pub(crate) fn insert(&self, plugin: &Plugin, value: T) -> Option<T> {
        let mut values = lock(&self.0);
        if values.len() == values.capacity() {
            values.retain(|version, _| version.is_loaded());
        }
        values.insert(plugin.version(), value)
    }
}

impl<T> Default for PerPlugin<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}
