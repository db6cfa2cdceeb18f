//! Why a command failed, in the form in which it is reported.

use std::fmt::Display;

use sandbox_runtime::{Error, PluginError, RegistryError};

use crate::hints;

#[derive(Debug)]
pub struct FailedCommand {
    pub cause: String,
    /// A JavaScript error's code and stack.
    pub details: Vec<String>,
    pub hint: Option<String>,
    pub exit_code: u8,
}

impl FailedCommand {
    /// The command was misused, or could not get as far as the plugin.
    pub fn unusable(cause: impl Display) -> Self {
        Self { cause: cause.to_string(), details: Vec::new(), hint: None, exit_code: 2 }
    }

    pub fn hint(self, hint: impl Display) -> Self {
        Self { hint: Some(hint.to_string()), ..self }
    }
}

impl From<Error> for FailedCommand {
    fn from(error: Error) -> Self {
        let failure = Self { hint: hints::for_error(&error), ..Self::unusable(&error) };
        match error {
            Error::Script(thrown) => {
                let code = thrown.code.iter().map(|code| format!("code: {code}"));
                let frames = thrown.stack.lines().map(|frame| frame.trim().to_owned());
                Self { details: code.chain(frames).collect(), exit_code: 1, ..failure }
            }
            Error::Spawn(_) => failure,
            _ => Self { exit_code: 1, ..failure },
        }
    }
}

impl From<PluginError> for FailedCommand {
    fn from(error: PluginError) -> Self {
        Self { hint: hints::for_plugin(&error).map(Into::into), ..Self::unusable(error) }
    }
}

impl From<RegistryError> for FailedCommand {
    fn from(error: RegistryError) -> Self {
        Self::unusable(error)
    }
}
