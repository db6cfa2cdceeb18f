//! Why a command failed, in the form in which it is reported.

use std::fmt::Display;

use sandbox_runtime::{Error, Limit, PluginError, RegistryError};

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
        let failure = Self { exit_code: 1, ..Self::unusable(&error) };
        match error {
            Error::Script(thrown) => {
                let code = thrown.code.iter().map(|code| format!("code: {code}"));
                let frames = thrown.stack.lines().map(|frame| frame.trim().to_owned());
                let hint = thrown.code.as_deref().and_then(cure_for_code).map(str::to_owned);
                Self { details: code.chain(frames).collect(), hint, ..failure }
            }
            Error::Timeout(_) => failure.hint("if the plugin needs longer, raise --timeout"),
            Error::Limit { limit: Limit::Memory, .. } => {
                failure.hint("if the plugin needs more, raise --memory")
            }
            Error::Spawn(_) => Self::unusable(error),
            _ => failure,
        }
    }
}

fn cure_for_code(code: &str) -> Option<&'static str> {
    match code {
        "SANDBOX_MODULE_NOT_PERMITTED" => Some(
            "a plugin gets the modules in insomnia.permissions.modules of its package.json, less \
             what --ceiling leaves out",
        ),
        "SANDBOX_MODULE_NOT_AVAILABLE" => Some(
            "`cargo vendored add NAME` adds an npm library to the registry; Node's other modules \
             cannot be added",
        ),
        _ => None,
    }
}

impl From<PluginError> for FailedCommand {
    fn from(error: PluginError) -> Self {
        Self::unusable(error)
    }
}

impl From<RegistryError> for FailedCommand {
    fn from(error: RegistryError) -> Self {
        Self::unusable(error)
    }
}
