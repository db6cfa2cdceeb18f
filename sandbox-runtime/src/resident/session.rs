//! One activation of one version of a resident plugin, in one worker.

use std::sync::{Arc, mpsc};

use super::bus::Bell;
use super::{PluginEvent, Shared};
use crate::datum::Datum;
use crate::host::{Exchange, Role, Signal};
use crate::protocol::ToWorker;
use crate::{Error, Limit, Plugin};

pub(super) struct Session {
    pub(super) shared: Arc<Shared>,
    pub(super) plugin: Plugin,
    exchange: Exchange,
    /// What the plugin emitted while it was not yet certain to become the active version.
    held: Option<Held>,
}

#[derive(Default)]
struct Held {
    events: Vec<(String, String)>,
    bytes: usize,
}

impl Session {
    pub(super) fn activate(shared: &Arc<Shared>, plugin: &Plugin) -> Result<Self, Error> {
        let sandbox = &shared.sandbox;
        let scope = Arc::new(sandbox.scope(plugin, Role::Resident));
        let exchange = Exchange::open(scope, None, sandbox.deadline())?;
        let mut session = Self {
            shared: shared.clone(),
            plugin: plugin.clone(),
            exchange,
            held: Some(Held::default()),
        };
        match session.enter("activate", vec![sandbox.context_datum(), (&shared.config).into()]) {
            Ok(()) => Ok(session),
            Err(error) => Err(session.abort(error)),
        }
    }

    /// Tells the host that this version is active, after its console lines and before its events.
    pub(super) fn announce(&mut self) -> Result<(), Error> {
        let (shared, plugin) = (self.shared.clone(), self.plugin.clone());
        let (pending, told) = mpsc::channel::<()>();
        self.exchange.run_in_order(0, Limit::Events, move || {
            (shared.on_event)(PluginEvent::Activated(plugin));
            drop(pending);
        })?;
        let _a_handler_is_stuck = told.recv_timeout(self.shared.sandbox.limits().timeout);
        self.held
            .take()
            .unwrap_or_default()
            .events
            .into_iter()
            .try_for_each(|(name, json)| self.emit(name, json))
    }

    /// Delivers an event, or else sleeps until the plugin wakes by itself or the bell rings.
    pub(super) fn serve(&mut self, bell: &Arc<Bell>) -> Result<(), Error> {
        if let Some(event) = self.shared.bus.take(bell) {
            self.enter("event", event)
        } else if self.exchange.process.wait_beside(&bell.ear) {
            self.exchange.begin_entry();
            self.follow(false)
        } else {
            bell.silence();
            Ok(())
        }
    }

    pub(super) fn deactivate(mut self) -> Result<(), Error> {
        match self.enter("deactivate", vec![]) {
            Ok(()) => self.exchange.finish().map(drop),
            Err(error) => Err(self.abort(error)),
        }
    }

    pub(super) fn abort(self, error: Error) -> Error {
        self.exchange.abort();
        error
    }

    fn enter(&mut self, entry: &str, args: Vec<Datum>) -> Result<(), Error> {
        self.exchange.begin_entry();
        self.exchange.post(&ToWorker::Enter { entry: entry.into(), args })?;
        self.follow(true)
    }

    /// Keeps the deadline until the plugin is idle, and has answered if it owes an answer.
    fn follow(&mut self, mut owes_answer: bool) -> Result<(), Error> {
        let mut emitted = 0;
        loop {
            match self.exchange.next()? {
                Signal::Done(result) => owes_answer = result.map(|_| false)?,
                Signal::Idle if !owes_answer => return Ok(()),
                Signal::Idle | Signal::Busy => {}
                Signal::Emit { .. } if emitted == self.shared.sandbox.limits().events => {
                    return Err(self.shared.sandbox.limits().exceeded(Limit::Events));
                }
                Signal::Emit { name, json } => {
                    emitted += 1;
                    self.emit(name, json)?;
                }
            }
        }
    }

    fn emit(&mut self, name: String, json: String) -> Result<(), Error> {
        let (bytes, limits) = (name.len() + json.len(), self.shared.sandbox.limits());
        if let Some(held) = &mut self.held {
            held.bytes += bytes;
            held.events.push((name, json));
            return if held.bytes > limits.message {
                Err(limits.exceeded(Limit::Message))
            } else {
                Ok(())
            };
        }
        // Parsed twice, since what waits in the queue must be no larger than it is counted.
        crate::json::parse::<serde_json::Value>(&json).map_err(Error::Protocol)?;
        let shared = self.shared.clone();
        self.exchange.run_in_order(bytes, Limit::Events, move || {
            let payload = crate::json::parse(&json).unwrap_or_default();
            (shared.on_event)(PluginEvent::Emitted { name, payload });
        })
    }
}
