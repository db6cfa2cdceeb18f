//! Runs the host's own code for one call, on a thread of its own.
//!
//! The caller's thread is then free to keep the deadline, whatever a handler does. Jobs start in
//! the order in which the plugin made them, and those that await overlap.

use std::pin::Pin;
use std::sync::mpsc;
use std::{io, thread};

use async_executor::LocalExecutor;
use futures_lite::future;
use sandbox_protocol::spin;

use super::deadline::TICK;
use crate::error::Error;

pub(super) type HostJob = Pin<Box<dyn Future<Output = ()> + Send>>;

pub(super) struct Dispatcher {
    jobs: async_channel::Sender<HostJob>,
    /// Disconnects when the thread is done.
    ended: mpsc::Receiver<()>,
}

impl Dispatcher {
    pub(super) fn start() -> io::Result<Self> {
        let (jobs, queue) = async_channel::unbounded::<HostJob>();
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

    pub(super) fn submit(&self, job: HostJob) {
        let _thread_panicked = self.jobs.try_send(job);
    }

    /// Waits until every job has started, so that a write which the plugin did not await still
    /// happens. Jobs that are still pending by then are dropped.
    pub(super) fn finish(self, check: impl Fn() -> Result<(), Error>) -> Result<(), Error> {
        self.jobs.close();
        spin::until(|| self.ended.try_recv() != Err(mpsc::TryRecvError::Empty));
        while self.ended.recv_timeout(TICK) == Err(mpsc::RecvTimeoutError::Timeout) {
            check()?;
        }
        Ok(())
    }
}
