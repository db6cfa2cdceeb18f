//! The events that wait for a resident plugin, and who may take them.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex};

use serde_json::Value;

use crate::datum::Datum;
use crate::host::lock;
use crate::{Error, Limit, Limits};

/// Room for the frame around an event.
const ENVELOPE: usize = 64;

#[derive(Default)]
pub(super) struct Bus(Mutex<State>);

#[derive(Default)]
struct State {
    waiting: VecDeque<Vec<Datum>>,
    /// None while events are held.
    listener: Option<Arc<Bell>>,
}

impl Bus {
    pub(super) fn push(&self, name: &str, payload: &Value, limits: &Limits) -> Result<(), Error> {
        let payload = Datum::from(payload);
        if name.len() + payload.size() + ENVELOPE > limits.message {
            return Err(limits.exceeded(Limit::Message));
        }
        let mut state = lock(&self.0);
        if state.waiting.len() >= limits.events {
            return Err(limits.exceeded(Limit::Events));
        }
        state.waiting.push_back(vec![name.into(), payload]);
        state.listener.iter().for_each(|bell| bell.ring());
        Ok(())
    }

    /// Returns the listener until now.
    pub(super) fn deliver_to(&self, listener: Option<Arc<Bell>>) -> Option<Arc<Bell>> {
        let mut state = lock(&self.0);
        listener.iter().for_each(|bell| bell.ring());
        std::mem::replace(&mut state.listener, listener)
    }

    /// The name and payload of the next event, if it is this listener's turn.
    pub(super) fn take(&self, bell: &Arc<Bell>) -> Option<Vec<Datum>> {
        let mut state = lock(&self.0);
        state.listener.as_ref().filter(|listener| Arc::ptr_eq(listener, bell))?;
        state.waiting.pop_front()
    }
}

/// Wakes a thread that sleeps on a socket.
pub(super) struct Bell {
    button: UnixStream,
    pub(super) ear: UnixStream,
}

impl Bell {
    pub(super) fn new() -> io::Result<Self> {
        let (button, ear) = UnixStream::pair()?;
        button.set_nonblocking(true)?;
        ear.set_nonblocking(true)?;
        Ok(Self { button, ear })
    }

    pub(super) fn ring(&self) {
        let _full_means_already_ringing = (&self.button).write(&[0]);
    }

    pub(super) fn silence(&self) {
        let _empty_means_silent = (&self.ear).read(&mut [0; 512]);
    }
}
