//! Runs independent jobs on scoped threads.

use std::sync::Mutex;
use std::{panic, thread};

/// Jobs wait on the network or on child processes, so this is not the number of cores.
const THREADS: usize = 8;

/// Applies `job` to each item, and keeps their order.
pub fn map<I: Send, O: Send>(
    items: impl IntoIterator<Item = I>,
    job: impl Fn(I) -> O + Sync,
) -> Vec<O> {
    let items: Vec<I> = items.into_iter().collect();
    let threads = items.len().min(THREADS);
    let queue = Mutex::new(items.into_iter().enumerate());
    let next = || queue.lock().expect("no job runs under this lock").next();
    let work = || Vec::from_iter(std::iter::from_fn(next).map(|(index, item)| (index, job(item))));
    let mut done = thread::scope(|scope| {
        let others: Vec<_> = (1..threads).map(|_| scope.spawn(work)).collect();
        let mut done = work();
        others.into_iter().for_each(|other| done.extend(finish(other)));
        done
    });
    done.sort_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, output)| output).collect()
}

/// Runs two jobs side by side.
pub fn join<A: Send, B>(first: impl FnOnce() -> A + Send, second: impl FnOnce() -> B) -> (A, B) {
    thread::scope(|scope| {
        let first = scope.spawn(first);
        let second = second();
        (finish(first), second)
    })
}

fn finish<T>(handle: thread::ScopedJoinHandle<'_, T>) -> T {
    handle.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
}
