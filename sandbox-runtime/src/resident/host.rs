//! What resident plugins need of the sandbox that they run in.

use sandbox_protocol::{Datum, Limits};

use crate::error::Error;
use crate::plugin::Plugin;
use crate::pool::{Cancel, Exchange};

pub(crate) trait ResidentHost: Send + Sync {
    fn limits(&self) -> &Limits;
    /// The variables, meta and purpose that `activate` is given.
    fn context(&self) -> Datum;
    /// Starts a worker of the plugin's own.
    fn start_worker(&self, plugin: &Plugin, cancels: Vec<Cancel>) -> Result<Exchange, Error>;
}
