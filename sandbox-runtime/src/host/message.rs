//! What plugins have to say to the host's log.

use serde::{Deserialize, Serialize};

use crate::protocol::Reach;

/// A line for the host's log. Its text comes from the plugin: escape it for wherever it is shown.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Message {
    /// The plugin called `console`.
    Console(Level, String),
    /// A plugin without a permissions block reached past the baseline. Sent once for each plugin.
    Notice(String),
}

/// Which method of `console` was called.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Level {
    Debug,
    Log,
    Info,
    Warn,
    Error,
}

impl Level {
    pub(crate) fn named(name: &str) -> Self {
        match name {
            "debug" => Self::Debug,
            "info" => Self::Info,
            "warn" => Self::Warn,
            "error" => Self::Error,
            _ => Self::Log,
        }
    }
}

impl From<Reach> for Message {
    fn from(reach: Reach) -> Self {
        let (name, list) = match &reach {
            Reach::Module(name) => (name.strip_prefix("node:").unwrap_or(name), "modules"),
            Reach::Capability(capability) => (capability.name(), "capabilities"),
        };
        Self::Notice(format!(
            "the plugin declares no permissions, so it has only the baseline; add '{name:.214}' to \
             insomnia.permissions.{list} in its package.json"
        ))
    }
}
