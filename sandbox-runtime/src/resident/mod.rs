//! Plugins that stay loaded with their state, and are replaced while the app runs.

mod event;
mod handle;
mod host;
mod inbox;
mod outbox;
mod session;
mod supervisor;
#[cfg(feature = "watch")]
mod watch;

pub use self::event::PluginEvent;
pub use self::handle::Resident;
pub(crate) use self::host::ResidentHost;
#[cfg(feature = "watch")]
pub use self::watch::Watcher;
