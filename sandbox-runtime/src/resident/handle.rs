//! The host's handle on a resident plugin.

use std::sync::{Arc, Mutex};

use serde_json::Value;

use super::event::PluginEvent;
use super::host::ResidentHost;
use super::inbox::EventInbox;
use super::outbox::EventOutbox;
use super::session::{ResidentSetup, Session};
use super::supervisor::Supervisor;
use crate::error::Error;
use crate::plugin::Plugin;
use crate::pool::Cancel;
use crate::sync::{ProcessBound, lock};

/// A plugin that stays loaded, in a worker of its own. Dropping it deactivates the plugin.
///
/// Its tags, hooks and actions still run in a fresh state: pass [`plugin`](Self::plugin) to the
/// sandbox as any other.
pub struct Resident {
    setup: Arc<ResidentSetup>,
    plugin: Mutex<Plugin>,
    /// Locked for the whole of a reload, so that reloads take turns. All but the last are ending.
    supervisors: ProcessBound<Mutex<Vec<Supervisor>>>,
}

impl Resident {
    /// `cancels` can end this first activation, and nothing later.
    pub(crate) fn activate(
        host: Arc<dyn ResidentHost>,
        plugin: &Plugin,
        config: Value,
        on_event: impl Fn(PluginEvent) + Send + Sync + 'static,
        cancels: Vec<Cancel>,
    ) -> Result<Self, Error> {
        let (inbox, outbox) = (EventInbox::default(), EventOutbox::new(on_event));
        let resident = Self {
            setup: Arc::new(ResidentSetup { host, config, inbox, outbox }),
            plugin: Mutex::new(plugin.clone()),
            supervisors: ProcessBound::default(),
        };
        resident.replace_with(plugin, cancels).map(|()| resident)
    }

    /// The version that is active now.
    pub fn plugin(&self) -> Plugin {
        lock(&self.plugin).clone()
    }

    /// Queues an event for the plugin's listeners. Events wait, in order, through a reload or restart.
    pub fn emit(&self, name: &str, payload: &Value) -> Result<(), Error> {
        self.supervisors.get().ok_or(Error::Forked)?;
        self.setup.inbox.push(name, payload, self.setup.host.limits())
    }

    /// Activates another version, swaps it in, and then deactivates the old one.
    ///
    /// If the new version fails or hangs, the old one serves on as if nothing had happened.
    pub fn reload(&self, plugin: &Plugin) -> Result<(), Error> {
        self.replace_with(plugin, Vec::new())
    }

    fn replace_with(&self, plugin: &Plugin, cancels: Vec<Cancel>) -> Result<(), Error> {
        let mut supervisors = lock(self.supervisors.get().ok_or(Error::Forked)?);
        let inbox = &self.setup.inbox;
        let old_listener = inbox.deliver_to(None);
        let swap = || *lock(&self.plugin) = plugin.clone();
        let session = Session::activate(&self.setup, plugin, cancels);
        match session.and_then(|session| Supervisor::start(session, swap)) {
            Ok(new) => {
                supervisors.last_mut().into_iter().for_each(Supervisor::retire);
                supervisors.retain(|old| !old.has_ended());
                inbox.deliver_to(Some(new.wake_signal()));
                supervisors.push(new);
                Ok(())
            }
            Err(error) => {
                inbox.deliver_to(old_listener);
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
