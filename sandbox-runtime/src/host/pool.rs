//! Keeps workers warm between calls, bounds their number, and ends the idle ones.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use super::{Deadline, Process, Scope, TICK, lock};
use crate::plugin::Source;
use crate::{Error, Grants};

pub(super) struct Pool {
    capacity: usize,
    idle_timeout: Duration,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// The longest idle first.
    idle: Vec<Idle>,
    busy: usize,
    /// Callers are served in order, so that a busy plugin cannot starve a quiet one.
    queue: VecDeque<thread::ThreadId>,
    has_reaper: bool,
}

/// A worker serves one version of one plugin, under one identity and one set of grants.
struct Idle {
    process: Process,
    source: Weak<Source>,
    id: String,
    grants: Grants,
    since: Instant,
}

/// The right to have a worker running.
pub(super) struct Seat<'a>(&'a Arc<Pool>);

impl Pool {
    pub(super) fn new(capacity: usize, idle_timeout: Duration) -> Arc<Self> {
        Arc::new(Self {
            capacity: capacity.max(1),
            idle_timeout,
            state: Mutex::default(),
            changed: Condvar::new(),
        })
    }

    /// Waits for a seat, which comes with a warm worker if there is one.
    ///
    /// A nested render does not wait: its parent holds a seat, so waiting could deadlock. A call
    /// has one nested render at a time, and their depth is limited, which keeps the bound.
    pub(super) fn acquire(
        self: &Arc<Self>,
        scope: &Scope,
        deadline: &Deadline,
    ) -> Result<(Seat<'_>, Option<Process>), Error> {
        let mut state = lock(&self.state);
        if !scope.sandbox.is_nested() && (state.busy >= self.capacity || !state.queue.is_empty()) {
            let me = thread::current().id();
            state.queue.push_back(me);
            let mut waited = Ok(());
            while waited.is_ok()
                && (state.busy >= self.capacity || state.queue.front() != Some(&me))
            {
                state = self
                    .changed
                    .wait_timeout(state, TICK)
                    .unwrap_or_else(PoisonError::into_inner)
                    .0;
                waited = deadline.check();
            }
            state.queue.retain(|&waiter| waiter != me);
            self.changed.notify_all();
            waited?;
        }
        state.busy += 1;
        let warm = state
            .idle
            .iter()
            .rposition(|idle| idle.serves(scope))
            .map(|at| state.idle.remove(at).process);
        let mut ended: Vec<_> =
            state.idle.extract_if(.., |idle| idle.source.strong_count() == 0).collect();
        if state.busy + state.idle.len() > self.capacity && !state.idle.is_empty() {
            ended.push(state.idle.remove(0));
        }
        drop(state);
        drop(ended);
        Ok((Seat(self), warm.filter(Process::is_quiet)))
    }

    fn reap(pool: &Weak<Self>) {
        while let Some(pool) = pool.upgrade() {
            let mut state = lock(&pool.state);
            let expired: Vec<_> = state
                .idle
                .extract_if(.., |idle| idle.since.elapsed() >= pool.idle_timeout)
                .collect();
            let next = state
                .idle
                .first()
                .map(|idle| pool.idle_timeout.saturating_sub(idle.since.elapsed()));
            state.has_reaper = next.is_some();
            drop(state);
            drop((expired, pool));
            let Some(next) = next else { return };
            // In slices, so that the thread does not outlive its sandbox by long.
            thread::sleep(next.min(Duration::from_secs(1)));
        }
    }
}

impl Idle {
    fn serves(&self, scope: &Scope) -> bool {
        self.source.as_ptr() == Arc::as_ptr(&scope.plugin.source)
            && self.id == scope.plugin.id()
            && self.grants == scope.grants
    }
}

impl Seat<'_> {
    /// Takes back a worker whose call ended in good order.
    pub(super) fn release(self, process: Process, scope: &Scope) {
        let mut state = lock(&self.0.state);
        if state.busy + state.idle.len() > self.0.capacity {
            drop(state);
            return drop(process);
        }
        let (source, id) = (Arc::downgrade(&scope.plugin.source), scope.plugin.id().to_owned());
        state.idle.push(Idle {
            process,
            source,
            id,
            grants: scope.grants.clone(),
            since: Instant::now(),
        });
        if !state.has_reaper {
            let pool = Arc::downgrade(self.0);
            state.has_reaper = thread::Builder::new()
                .name("sandbox-reaper".into())
                .spawn(move || Pool::reap(&pool))
                .is_ok();
        }
        self.0.vacate(&mut state);
        std::mem::forget(self);
    }
}

impl Pool {
    fn vacate(&self, state: &mut State) {
        state.busy -= 1;
        if !state.queue.is_empty() {
            self.changed.notify_all();
        }
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        self.0.vacate(&mut lock(&self.0.state));
    }
}
