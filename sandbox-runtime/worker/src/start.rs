//! How a process becomes a worker.

use sandbox_protocol::{PROGRAM_NAME, ToHost};

use crate::serve::Worker;
use crate::{link, system};

#[ctor::ctor(unsafe)]
fn catch_worker_before_main() {
    run_if_worker();
}

/// Becomes a worker, never to return, if a sandbox started this process as one.
///
/// With glibc and on macOS this happens by itself before `main`. Call it first thing in `main` on
/// other systems, and in an executable that is named to `Builder::worker_executable`. A worker
/// gives up the process's files and its access to the system, for every thread.
pub fn run_if_worker() {
    if was_started_as_worker() {
        match Worker::start() {
            Ok(worker) => worker.serve(),
            Err(cause) => link::send_and_exit(&ToHost::CannotStart(cause.to_string())),
        }
    }
}

/// Ends this process if it was meant to be a worker and runs the host's `main` instead.
///
/// Such a process would start a worker of its own, which would do the same, without end.
pub fn end_if_missed_worker() {
    if was_started_as_worker() {
        let cause = "the program ran its own `main` instead of becoming a worker; call \
                     `sandbox_runtime::run_if_worker()` first in `main`";
        link::send_and_exit(&ToHost::CannotStart(cause.into()));
    }
}

fn was_started_as_worker() -> bool {
    std::env::args_os().next().is_some_and(|name| name == PROGRAM_NAME) && system::has_host()
}
