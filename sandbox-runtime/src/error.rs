//! How a call can fail.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Limit, TemplateError};

/// Why a call into a plugin failed. The next call is not affected.
///
/// Texts in here may come from the plugin: escape them for wherever they are shown.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The plugin threw, rejected, or did not parse.
    #[error(transparent)]
    Script(Box<ScriptError>),
    /// The plugin does not export the tag or action; the text lists what it does export.
    #[error("{0}")]
    NotFound(String),
    /// The deadline passed.
    #[error("timed out: the plugin did not finish within the timeout of {0:?}")]
    Timeout(Duration),
    /// The caller cancelled.
    #[error("the call was cancelled")]
    Cancelled,
    /// The plugin went past one of the [`Limits`](crate::Limits).
    #[error("{}", limit.describe(*value))]
    Limit {
        /// Which limit.
        limit: Limit,
        /// What it is set to.
        value: usize,
    },
    /// A template is malformed, or names a variable or tag that is not there.
    #[error(transparent)]
    Template(#[from] TemplateError),
    /// A plugin's folder could not be loaded.
    #[error(transparent)]
    Load(#[from] crate::PluginError),
    /// A plugin's folder could not be watched.
    #[cfg(feature = "watch")]
    #[error(transparent)]
    Watch(#[from] crate::WatchError),
    /// The worker crashed or was killed.
    #[error("the plugin's worker process crashed or was killed ({0})")]
    Crashed(String),
    /// The worker sent something that the host does not accept.
    #[error("the plugin's worker sent an invalid message: {0}")]
    Protocol(String),
    /// The system would not start a worker or a thread.
    #[error("could not start a worker: {0}")]
    Spawn(#[source] std::io::Error),
}

impl Error {
    pub(crate) fn protocol(cause: impl ToString) -> Self {
        Self::Protocol(cause.to_string())
    }
}

/// A JavaScript exception.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ScriptError {
    /// Such as `TypeError`; empty when what was thrown is no `Error`.
    pub name: String,
    /// The message, or the thrown value as text.
    pub message: String,
    /// One frame a line, with paths relative to the plugin's folder.
    pub stack: String,
    /// The error's `code`, such as `SANDBOX_MODULE_NOT_PERMITTED`.
    pub code: Option<String>,
    /// The module that `require` refused.
    pub module_name: Option<String>,
}

impl ScriptError {
    /// An exception must not be a way round the limits on results and console output.
    pub(crate) fn shortened(mut self) -> Self {
        const MOST: usize = 64 << 10;
        let optional = self.code.iter_mut().chain(&mut self.module_name);
        for text in [&mut self.name, &mut self.message, &mut self.stack].into_iter().chain(optional)
        {
            if text.len() > MOST {
                *text = format!("{}…", &text[..text.floor_char_boundary(MOST)]);
            }
        }
        self
    }
}

impl fmt::Display for ScriptError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name.as_str() {
            name if self.message.is_empty() => write!(f, "{name} with no message"),
            "" | "Error" => f.write_str(&self.message),
            name => write!(f, "{name}: {}", self.message),
        }
    }
}

impl std::error::Error for ScriptError {}
