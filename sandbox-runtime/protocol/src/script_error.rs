//! What a plugin threw.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A JavaScript exception.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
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
    /// Cuts each text at 64 KiB, so that an exception is no way round the limit on results.
    #[must_use]
    pub fn shortened(mut self) -> Self {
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
