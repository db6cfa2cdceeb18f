//! Looks for an answer for a moment before going to sleep on it.
//!
//! Waking a sleeping core takes longer than most calls do, and a host call would pay that thrice.
//! Without this, the benchmark's shortest calls take two to four times as long.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

const WINDOW: Duration = Duration::from_micros(60);
/// A yield this long means that other work wants the core. Sleeping is quicker then, so polling
/// stops for `REST`.
const CROWDED: Duration = Duration::from_micros(700);
const REST: Duration = Duration::from_millis(50);

static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
static RESTS_UNTIL_MS: AtomicU64 = AtomicU64::new(0);

/// Returns when `is_ready` holds, or when it is better to sleep.
pub fn until(is_ready: impl Fn() -> bool) {
    let began = EPOCH.elapsed();
    if (began.as_millis() as u64) < RESTS_UNTIL_MS.load(Relaxed) {
        return;
    }
    let mut now = began;
    while now - began < WINDOW && !is_ready() {
        std::thread::yield_now();
        now = EPOCH.elapsed();
    }
    if now - began > CROWDED {
        RESTS_UNTIL_MS.store((now + REST).as_millis() as u64, Relaxed);
    }
}
