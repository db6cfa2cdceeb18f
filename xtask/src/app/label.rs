//! How a message names an app.

use std::fmt;

/// What tells an app from the others: its folder, as `registry.toml` spells it. An only app has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AppLabel(pub Option<String>);

impl fmt::Display for AppLabel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the app")?;
        self.0.as_ref().map_or(Ok(()), |path| write!(f, " in {path}"))
    }
}
