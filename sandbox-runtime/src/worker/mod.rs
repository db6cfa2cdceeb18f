//! The worker process: the only place where JavaScript runs.

mod bridge;
mod convert;
mod engine;
mod heap;
mod link;
mod modules;
mod os;
#[cfg(target_os = "linux")]
mod seccomp;
#[cfg(test)]
mod tests;
mod warm;

use std::rc::Rc;
use std::time::Instant;

use self::bridge::Bridge;
use self::engine::Engine;
use self::heap::Heap;
use self::link::Receiver;
use self::warm::Step;
use crate::Limit;
use crate::datum::Datum;
use crate::protocol::{Failure, Setup, ToHost, ToWorker, VERSION};

/// A program started under this name is a worker. The environment stays empty that way.
pub(crate) const PROGRAM_NAME: &str = "vendored-sandbox-worker";

#[ctor::ctor(unsafe)]
fn catch_worker_before_main() {
    run_if_worker();
}

/// Becomes a worker, never to return, if a [`Sandbox`](crate::Sandbox) started this process as one.
///
/// With glibc and on macOS this happens by itself before `main`. Call it first thing in `main` on
/// other systems, and in an executable named to [`Builder::worker_executable`](crate::Builder::worker_executable).
pub fn run_if_worker() {
    if std::env::args_os().next().is_some_and(|name| name == PROGRAM_NAME) {
        match Worker::start() {
            Ok(worker) => worker.serve(),
            Err(cause) => link::send_and_exit(&ToHost::Unfit(cause.to_string())),
        }
    }
}

struct Worker {
    engine: Engine,
    bridge: Rc<Bridge>,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Fresh,
    InCall,
    Resident,
}

impl Worker {
    fn start() -> Result<Self, Box<dyn std::error::Error>> {
        os::leave_host()?;
        let mut receiver = Receiver::new();
        let setup: Setup = receiver.read();
        if setup.version != VERSION {
            return Err(format!(
                "the worker executable has runtime {VERSION}, and its host {}",
                setup.version
            )
            .into());
        }
        let stack = os::lock_down(&setup)?;
        let heap = Heap::new(setup.limits.memory, || {
            link::send_and_exit(&ToHost::Exceeded(Limit::Memory))
        })?;
        let seed = getrandom::u64().map_err(|error| error.to_string())?;
        let bridge = Rc::new(Bridge::new(setup, receiver, seed));
        let boot = modules::own_script("loader").ok_or("js/loader.js is missing")?;
        let engine = Engine::start(heap, stack, bridge.clone(), boot)?;
        // The first image holds all that booting compiled.
        bridge.wishes.take();
        Ok(Self { engine, bridge, state: State::Fresh })
    }

    fn serve(mut self) -> ! {
        loop {
            let patience = self
                .bridge
                .next_timer
                .get()
                .map(|due| due.saturating_duration_since(Instant::now()));
            let message = self.bridge.receiver.borrow_mut().next(patience);
            if matches!(message, Some(ToWorker::Enter { .. })) {
                self.state = State::Resident;
            }
            self.announce(&ToHost::Busy);
            match message {
                Some(ToWorker::Call { entry, args }) => {
                    self.warm();
                    self.state = State::InCall;
                    self.bridge.started.set(Instant::now());
                    self.bridge.next_timer.set(None);
                    self.enter(&entry, args);
                }
                Some(ToWorker::Enter { entry, args }) => self.enter(&entry, args),
                Some(ToWorker::Reply { id, result }) if self.state != State::Fresh => {
                    let ok = Datum::Bool(result.is_ok());
                    self.run(
                        "reply",
                        vec![Datum::Number(id as f64), ok, result.unwrap_or_else(Datum::Text)],
                    );
                }
                Some(ToWorker::Reply { .. } | ToWorker::Bytecode(_)) => {}
                None => self.run("timer", vec![]),
            }
            self.report();
            self.announce(&ToHost::Idle);
        }
    }

    /// The host keeps a resident plugin's deadline by these.
    fn announce(&self, message: &ToHost) {
        if self.state == State::Resident {
            link::send(message);
        }
    }

    fn enter(&mut self, entry: &str, mut args: Vec<Datum>) {
        let effects = self.bridge.effects.get();
        self.run("main", vec![]);
        if self.bridge.outcome.borrow().is_some() {
            return;
        }
        if self.bridge.effects.get() == effects {
            self.bridge.wishes.borrow_mut().add(Step::Main);
        }
        args.insert(0, entry.into());
        self.run("enter", args);
    }

    /// Runs an operation of `js/dispatch.js`, and then the promise jobs.
    fn run(&mut self, operation: &str, args: Vec<Datum>) {
        if let Err(message) = self.engine.dispatch(operation, args) {
            let error = crate::ScriptError { message, ..Default::default() };
            self.bridge.outcome.borrow_mut().get_or_insert(Err(Failure::Threw(error)));
        }
        let is_over = |worker: &Self| {
            worker.state != State::Resident && worker.bridge.outcome.borrow().is_some()
        };
        while !is_over(self) && self.engine.run_job() {}
        if self.engine.saw_rejection() {
            let _only_a_log_line_is_lost = self.engine.dispatch("logRejections", vec![]);
        }
    }

    fn report(&mut self) {
        let Some(outcome) = self.bridge.outcome.take() else { return };
        if outcome.as_ref().is_ok_and(|result| result.size() > self.bridge.setup.limits.result) {
            link::send_and_exit(&ToHost::Exceeded(Limit::Result));
        }
        link::send(&ToHost::Done(outcome));
        if self.state == State::InCall {
            // After the answer, while the host is busy with it.
            self.engine.restore();
            self.bridge.next_timer.set(None);
            self.state = State::Fresh;
        }
    }
}
