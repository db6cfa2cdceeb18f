//! When a call must end: its clock, and the ways to cancel it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::lock;
use crate::Error;

/// No wait lasts longer than this before the deadline is checked again.
pub(crate) const TICK: Duration = Duration::from_millis(5);

/// Ends calls from another thread. Clones share one state.
#[derive(Debug, Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Makes each call that carries this token fail with [`Error::Cancelled`], now and later.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }
}

pub(crate) struct CancelOnDrop(pub(crate) Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

#[derive(Clone)]
pub(crate) struct Deadline {
    pub(crate) clock: Arc<Clock>,
    pub(crate) cancels: Vec<Cancel>,
}

impl Deadline {
    pub(crate) fn check(&self) -> Result<(), Error> {
        self.cancels.iter().try_for_each(Cancel::check)?;
        if lock(&self.clock.state).spent() >= self.clock.limit {
            Err(Error::Timeout(self.clock.limit))
        } else {
            Ok(())
        }
    }
}

/// A stopwatch that stands still while the host waits for a person.
pub(crate) struct Clock {
    limit: Duration,
    state: Mutex<Stopwatch>,
}

struct Stopwatch {
    banked: Duration,
    since: Instant,
    pauses: usize,
}

impl Stopwatch {
    fn spent(&self) -> Duration {
        self.banked + if self.pauses == 0 { self.since.elapsed() } else { Duration::ZERO }
    }

    fn bank(&mut self) {
        (self.banked, self.since) = (self.spent(), Instant::now());
    }
}

impl Clock {
    pub(crate) fn start(limit: Duration) -> Arc<Self> {
        Arc::new(Self {
            limit,
            state: Mutex::new(Stopwatch {
                banked: Duration::ZERO,
                since: Instant::now(),
                pauses: 0,
            }),
        })
    }

    pub(crate) fn restart(&self) {
        let mut state = lock(&self.state);
        (state.banked, state.since) = (Duration::ZERO, Instant::now());
    }

    pub(crate) fn pause(self: &Arc<Self>) -> Pause {
        let mut state = lock(&self.state);
        state.bank();
        state.pauses += 1;
        Pause(self.clone())
    }
}

pub(crate) struct Pause(Arc<Clock>);

impl Drop for Pause {
    fn drop(&mut self) {
        let mut state = lock(&self.0.state);
        state.bank();
        state.pauses -= 1;
    }
}
