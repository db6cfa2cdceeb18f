//! A call's own clock, and when its next timer is due.

use std::cell::Cell;
use std::time::{Duration, Instant, SystemTime};

pub(crate) struct CallClock {
    started: Cell<Instant>,
    next_timer: Cell<Option<Instant>>,
}

impl CallClock {
    pub(super) fn start() -> Self {
        Self { started: Instant::now().into(), next_timer: None.into() }
    }

    pub(crate) fn restart(&self) {
        self.started.set(Instant::now());
        self.clear_timer();
    }

    pub(super) fn elapsed_milliseconds(&self) -> f64 {
        self.started.get().elapsed().as_secs_f64() * 1e3
    }

    /// Infinity means that no timer is set.
    pub(super) fn wake_at(&self, elapsed_milliseconds: f64) {
        let delay = Duration::try_from_secs_f64(elapsed_milliseconds / 1e3).ok();
        self.next_timer.set(delay.and_then(|delay| self.started.get().checked_add(delay)));
    }

    pub(crate) fn clear_timer(&self) {
        self.next_timer.set(None);
    }

    pub(crate) fn until_timer(&self) -> Option<Duration> {
        self.next_timer.get().map(|due| due.saturating_duration_since(Instant::now()))
    }
}

pub(super) fn unix_milliseconds() -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as f64
}
