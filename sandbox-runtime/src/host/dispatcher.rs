//! Runs the host's own code for one call, on a thread of its own.
//!
//! The caller's thread is then free to keep the deadline, whatever a handler does. Jobs start in
//! the order in which the plugin made them, and those that await overlap.

use std::pin::Pin;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::{io, thread};

use async_executor::LocalExecutor;
use futures_lite::future;

use super::TICK;
use crate::{Error, spin};

pub(super) type Job = Pin<Box<dyn Future<Output = ()> + Send>>;

pub(super) struct Dispatcher {
    jobs: async_channel::Sender<Job>,
    /// Disconnects when the thread is done.
    ended: mpsc::Receiver<()>,
}

impl Dispatcher {
    pub(super) fn start() -> io::Result<Self> {
        let (jobs, queue) = async_channel::unbounded::<Job>();
        let (running, ended) = mpsc::channel();
        thread::Builder::new().name("sandbox-host-calls".into()).spawn(move || {
            let _running = running;
            let executor = LocalExecutor::new();
            future::block_on(executor.run(async {
                while let Ok(mut job) = queue.recv().await {
                    if future::poll_once(&mut job).await.is_none() {
                        executor.spawn(job).detach();
                    } else if executor.is_empty() {
                        spin::until(|| !queue.is_empty() || queue.is_closed());
                    }
                }
            }));
        })?;
        Ok(Self { jobs, ended })
    }

    pub(super) fn submit(&self, job: Job) {
        let _thread_panicked = self.jobs.try_send(job);
    }

    /// Waits until every job has started, so that a write which the plugin did not await still
    /// happens. Jobs that are awaiting something then are dropped.
    pub(super) fn finish(self, check: impl Fn() -> Result<(), Error>) -> Result<(), Error> {
        self.jobs.close();
        spin::until(|| self.ended.try_recv() != Err(mpsc::TryRecvError::Empty));
        while self.ended.recv_timeout(TICK) == Err(mpsc::RecvTimeoutError::Timeout) {
            check()?;
        }
        Ok(())
    }
}

/// How much a plugin has made the host hold.
#[derive(Default)]
pub(super) struct Backlog {
    calls: AtomicUsize,
    bytes: AtomicUsize,
}

/// One job's part of the backlog, until it is dropped.
pub(super) struct Share {
    backlog: Arc<Backlog>,
    calls: usize,
    bytes: usize,
}

impl Backlog {
    /// Gives the share, and the calls and bytes that are now held.
    pub(super) fn add(self: &Arc<Self>, calls: usize, bytes: usize) -> (Share, usize, usize) {
        let all_calls = self.calls.fetch_add(calls, Ordering::SeqCst) + calls;
        let all_bytes = self.bytes.fetch_add(bytes, Ordering::SeqCst) + bytes;
        (Share { backlog: self.clone(), calls, bytes }, all_calls, all_bytes)
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.backlog.calls.fetch_sub(self.calls, Ordering::SeqCst);
        self.backlog.bytes.fetch_sub(self.bytes, Ordering::SeqCst);
    }
}
