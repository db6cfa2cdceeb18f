//! A call's own clock, and when its next timer is due.

use std::cell::Cell;
use std::time::{Duration, Instant, SystemTime};

pub(crate) struct CallClock {
    started: Cell<Instant>,
    /// How far the clock is ahead of real time. Only a suite skips time, after its last test.
    skipped: Cell<Duration>,
    /// Counted like `elapsed`.
    next_timer: Cell<Option<Duration>>,
}

impl CallClock {
    pub(super) fn start() -> Self {
        Self { started: Instant::now().into(), skipped: Cell::default(), next_timer: None.into() }
    }

    pub(crate) fn restart(&self) {
        self.started.set(Instant::now());
        self.skipped.take();
        self.clear_timer();
    }

    fn elapsed(&self) -> Duration {
        self.started.get().elapsed() + self.skipped.get()
    }

    pub(super) fn elapsed_milliseconds(&self) -> f64 {
        self.elapsed().as_secs_f64() * 1e3
    }

    pub(super) fn unix_milliseconds(&self) -> f64 {
        let real = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        (real + self.skipped.get()).as_millis() as f64
    }

    pub(super) fn skip_to(&self, elapsed_milliseconds: f64) {
        let ahead =
            duration(elapsed_milliseconds).unwrap_or_default().saturating_sub(self.elapsed());
        self.skipped.set(self.skipped.get() + ahead);
    }

    /// Infinity means that no timer is set.
    pub(super) fn wake_at(&self, elapsed_milliseconds: f64) {
        self.next_timer.set(duration(elapsed_milliseconds));
    }

    pub(crate) fn clear_timer(&self) {
        self.next_timer.set(None);
    }

    pub(crate) fn until_timer(&self) -> Option<Duration> {
        self.next_timer.get().map(|due| due.saturating_sub(self.elapsed()))
    }
}

fn duration(milliseconds: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(milliseconds / 1e3).ok()
}
