//! Plugins that stay loaded with their state, and are replaced while the app runs.

mod bus;
mod session;
mod supervisor;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::Value;

use self::bus::Bus;
use self::session::Session;
use self::supervisor::Supervisor;
use crate::host::lock;
use crate::{Error, Plugin, Sandbox};

/// A plugin that stays loaded, in a worker of its own. Dropping it deactivates the plugin.
///
/// Its tags, hooks and actions still run in a fresh state: pass [`plugin`](Self::plugin) to the
/// sandbox as any other.
pub struct Resident {
    shared: Arc<Shared>,
    plugin: Mutex<Plugin>,
    /// Locked for the whole of a reload, so that reloads take turns. All but the last are ending.
    supervisors: Mutex<Vec<Supervisor>>,
}

/// What all versions of a resident plugin have in common.
struct Shared {
    sandbox: Sandbox,
    config: Value,
    on_event: Box<dyn Fn(PluginEvent) + Send + Sync>,
    bus: Bus,
}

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

impl Sandbox {
    /// Loads a plugin and calls its `activate(context)`, where `context` also has `events` and a
    /// deeply frozen `config`.
    ///
    /// `on_event` runs on a thread of the sandbox. It may emit events, but must leave reloading
    /// and dropping the plugin to another thread.
    pub fn activate(
        &self,
        plugin: &Plugin,
        config: Value,
        on_event: impl Fn(PluginEvent) + Send + Sync + 'static,
    ) -> Result<Resident, Error> {
        let shared = Arc::new(Shared {
            sandbox: self.clone(),
            config,
            on_event: Box::new(on_event),
            bus: Bus::default(),
        });
        let resident =
            Resident { shared, plugin: Mutex::new(plugin.clone()), supervisors: Mutex::default() };
        resident.reload(plugin).map(|()| resident)
    }
}

impl Resident {
    /// The version that is active now.
    pub fn plugin(&self) -> Plugin {
        lock(&self.plugin).clone()
    }

    /// Queues an event for the plugin's listeners. Events wait, in order, through a reload or restart.
    pub fn emit(&self, name: &str, payload: &Value) -> Result<(), Error> {
        self.shared.bus.push(name, payload, self.shared.sandbox.limits())
    }

    /// Activates another version, swaps it in, and then deactivates the old one.
    ///
    /// If the new version fails or hangs, the old one serves on as if nothing had happened.
    pub fn reload(&self, plugin: &Plugin) -> Result<(), Error> {
        let mut supervisors = lock(&self.supervisors);
        let old_listener = self.shared.bus.deliver_to(None);
        let swap = || *lock(&self.plugin) = plugin.clone();
        match Session::activate(&self.shared, plugin)
            .and_then(|session| Supervisor::start(session, swap))
        {
            Ok(new) => {
                self.shared.bus.deliver_to(Some(new.bell()));
                supervisors.last_mut().into_iter().for_each(Supervisor::retire);
                supervisors.retain(|old| !old.has_ended());
                supervisors.push(new);
                Ok(())
            }
            Err(error) => {
                self.shared.bus.deliver_to(old_listener);
                Err(error)
            }
        }
    }
}

impl std::fmt::Debug for Resident {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Resident").field(&self.plugin()).finish()
    }
}
