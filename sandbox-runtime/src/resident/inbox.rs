//! The host's events that wait for a resident plugin, and which version may take them.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use sandbox_protocol::{Datum, Entry, Limit, Limits};
use serde_json::Value;

use crate::error::Error;
use crate::sync::lock;
use crate::system::WakeSignal;

/// Room for the frame around an event.
const ENVELOPE: usize = 64;

#[derive(Default)]
pub(super) struct EventInbox(Mutex<WaitingEvents>);

#[derive(Default)]
struct WaitingEvents {
    events: VecDeque<Entry>,
    /// Wakes the version whose turn it is. None while events are held.
    listener: Option<Arc<WakeSignal>>,
    /// While one event is being delivered, not even a newer version gets the next.
    is_delivering: bool,
}

impl EventInbox {
    pub(super) fn push(&self, name: &str, payload: &Value, limits: &Limits) -> Result<(), Error> {
        let payload = Datum::from(payload);
        if name.len() + payload.size() + ENVELOPE > limits.message {
            return Err(Error::exceeded(Limit::Message, limits));
        }
        let mut waiting = lock(&self.0);
        if waiting.events.len() >= limits.events {
            return Err(Error::exceeded(Limit::Events, limits));
        }
        waiting.events.push_back(Entry::Event { name: name.into(), payload });
        waiting.listener.iter().for_each(|listener| listener.raise());
        Ok(())
    }

    /// Returns the listener until now.
    pub(super) fn deliver_to(&self, listener: Option<Arc<WakeSignal>>) -> Option<Arc<WakeSignal>> {
        let mut waiting = lock(&self.0);
        listener.iter().for_each(|listener| listener.raise());
        std::mem::replace(&mut waiting.listener, listener)
    }

    /// Hands the next event to `deliver`, if there is one and it is this listener's turn.
    pub(super) fn deliver_next<T>(
        &self,
        me: &Arc<WakeSignal>,
        deliver: impl FnOnce(Entry) -> T,
    ) -> Option<T> {
        let mut waiting = lock(&self.0);
        waiting.listener.as_ref().filter(|it| Arc::ptr_eq(it, me) && !waiting.is_delivering)?;
        let event = waiting.events.pop_front()?;
        waiting.is_delivering = true;
        drop(waiting);
        let delivered = deliver(event);
        let mut waiting = lock(&self.0);
        waiting.is_delivering = false;
        waiting.listener.iter().filter(|it| !Arc::ptr_eq(it, me)).for_each(|newer| newer.raise());
        Some(delivered)
    }
}
