//! The threads on which async callers' blocking calls run.
//!
//! The usual pools hang or panic when the system refuses a thread, and after `fork`.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex};
use std::{io, thread};

use crate::sync::{ProcessBound, lock};

/// More work waits for one of these to be free.
const MOST_THREADS: usize = 512;

/// Receives the system's error if it runs on the caller's thread, because no other could start.
type BackgroundWork = Box<dyn FnOnce(Option<io::Error>) + Send>;

#[derive(Default)]
pub(super) struct BackgroundThreads(Mutex<ProcessBound<WorkQueue>>);

#[derive(Default)]
struct WorkQueue {
    waiting: VecDeque<BackgroundWork>,
    threads: usize,
}

impl BackgroundThreads {
    /// Starts `work` at once. If no thread can be had, it runs here and is given the error.
    pub(super) fn run<T, F>(self: &Arc<Self>, work: F) -> impl Future<Output = T> + Send + use<T, F>
    where
        T: Send + 'static,
        F: FnOnce(Option<io::Error>) -> T + Send + 'static,
    {
        let (sender, outcome) = async_channel::bounded(1);
        self.submit(Box::new(move |no_thread| {
            if !sender.is_closed() {
                let _nobody_waits =
                    sender.try_send(catch_unwind(AssertUnwindSafe(|| work(no_thread))));
            }
        }));
        async move {
            let outcome = outcome.recv().await.expect("all work that is waited for runs");
            outcome.unwrap_or_else(|panic| resume_unwind(panic))
        }
    }

    fn submit(self: &Arc<Self>, work: BackgroundWork) {
        let mut guard = lock(&self.0);
        let queue = guard.get_or_reset();
        if queue.threads < MOST_THREADS {
            let (threads, thread) =
                (self.clone(), thread::Builder::new().name("sandbox-spawn".into()));
            match thread.spawn(move || threads.work_until_idle()) {
                Ok(_) => queue.threads += 1,
                Err(error) => {
                    drop(guard);
                    return work(Some(error));
                }
            }
        }
        queue.waiting.push_back(work);
    }

    fn work_until_idle(&self) {
        loop {
            let mut guard = lock(&self.0);
            let queue = guard.get_or_reset();
            let Some(work) = queue.waiting.pop_front() else {
                queue.threads = queue.threads.saturating_sub(1);
                return;
            };
            drop(guard);
            work(None);
        }
    }
}
