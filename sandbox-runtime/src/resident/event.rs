//! What the host is told about a resident plugin.

use std::time::Duration;

use serde_json::Value;

use crate::error::Error;
use crate::plugin::Plugin;

/// What the host is told about a resident plugin.
#[derive(Debug)]
#[non_exhaustive]
pub enum PluginEvent {
    /// This version is now active: at the start, after a reload, or after a failure.
    Activated(Plugin),
    /// A version has ended, because a newer one took over or the plugin was dropped.
    Deactivated,
    /// The plugin called `context.events.emit`.
    Emitted {
        /// The event's name.
        name: String,
        /// Its payload.
        payload: Value,
    },
    /// The plugin timed out, crashed or went past a limit, and lost its state.
    Failed {
        /// What happened.
        error: Error,
        /// When it is activated afresh; never, if it was being deactivated.
        retry_in: Option<Duration>,
    },
    /// A watcher could not load or activate a new version. The old one, if any, serves on.
    Rejected(Error),
}
