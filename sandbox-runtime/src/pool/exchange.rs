//! The host's half of a conversation with a worker, which checks all that the worker says.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::Arc;
use std::time::Instant;

use sandbox_protocol::frames::frame;
use sandbox_protocol::{Datum, EntryFailure, Limit, Limits, ToHost, ToWorker, json};

use super::backlog::{Backlog, BacklogReservation};
use super::cancel::{Cancel, CancelOnDrop};
use super::deadline::{Deadline, DeadlineClock, TICK};
use super::dispatcher::Dispatcher;
use super::message::Message;
use super::process::WorkerProcess;
use super::spec::WorkerSpec;
use crate::error::Error;
use crate::system::WakeSignal;

/// What a line of output or a job costs the host besides its text.
const OVERHEAD: usize = 64;
const STACK_OVERFLOW: &str = "Maximum call stack size exceeded";

pub(crate) struct Exchange {
    process: WorkerProcess,
    deadline: Deadline,
    spec: Arc<WorkerSpec>,
    answerer: Answerer,
    dispatcher: Option<Dispatcher>,
    backlog: Arc<Backlog>,
    console_bytes: usize,
    /// Stops the host's work for this exchange once the worker is given up.
    abandoned: CancelOnDrop,
}

/// What an exchange leaves to its owner.
pub(crate) enum WorkerSignal {
    Done(Result<Datum, Error>),
    Busy,
    Idle,
    Emit { name: String, json: String },
}

/// Answers a plugin's host calls.
pub(crate) type Answerer = Arc<dyn Fn(IncomingCall) -> PendingAnswer + Send + Sync>;
/// The error is the text that the plugin is shown.
pub(crate) type PendingAnswer = Pin<Box<dyn Future<Output = Result<Datum, String>> + Send>>;

/// A host call as the worker sent it. Nothing of it has been checked but its size.
pub(crate) struct IncomingCall {
    pub(crate) path: String,
    pub(crate) args: Vec<Datum>,
    pub(crate) spec: Arc<WorkerSpec>,
    pub(crate) clock: Arc<DeadlineClock>,
    /// Is cancelled when the exchange ends.
    pub(crate) abandoned: Cancel,
}

impl Exchange {
    /// Talks to a new worker that is no pool's.
    pub(crate) fn with_new_worker(
        spec: Arc<WorkerSpec>,
        answerer: Answerer,
        deadline: Deadline,
    ) -> Result<Self, Error> {
        let process = WorkerProcess::start(&spec, &deadline)?;
        Ok(Self::new(process, spec, answerer, deadline))
    }

    pub(super) fn new(
        process: WorkerProcess,
        spec: Arc<WorkerSpec>,
        answerer: Answerer,
        deadline: Deadline,
    ) -> Self {
        Self {
            process,
            deadline,
            spec,
            answerer,
            dispatcher: None,
            backlog: Arc::default(),
            console_bytes: 0,
            abandoned: CancelOnDrop::default(),
        }
    }

    fn limits(&self) -> &Limits {
        self.spec.limits()
    }

    fn exceeded(&self, limit: Limit) -> Error {
        Error::exceeded(limit, self.limits())
    }

    fn frame_within_limit(&self, message: &ToWorker) -> Result<Vec<u8>, Error> {
        let frame = frame(message);
        if frame.len() > self.limits().message && !matches!(message, ToWorker::Bytecode(_)) {
            return Err(self.exceeded(Limit::Message));
        }
        Ok(frame)
    }

    pub(super) fn send(&self, message: &ToWorker) -> Result<(), Error> {
        self.process.sender.send(&self.frame_within_limit(message)?, || self.deadline.check())
    }

    /// Sends from another thread, since a resident plugin may be writing and need this one to read.
    pub(crate) fn post(&self, message: &ToWorker) -> Result<(), Error> {
        let frame = self.frame_within_limit(message)?;
        let (sender, abandoned) = (self.process.sender.clone(), self.abandoned.token().clone());
        let send = move || sender.send(&frame, || abandoned.check());
        std::thread::Builder::new().spawn(send).map(drop).map_err(Error::Spawn)
    }

    /// Gives an entry into a resident plugin its own time and console allowance.
    pub(crate) fn begin_entry(&mut self) {
        self.deadline.clock.restart();
        self.console_bytes = 0;
    }

    /// From now on, only the clock ends an entry.
    pub(crate) fn ignore_cancels(&mut self) {
        self.deadline.cancels.clear();
    }

    /// Sleeps until the worker speaks or ends, which gives true, or until `signal` is raised.
    pub(crate) fn wait(&self, signal: &WakeSignal) -> bool {
        self.process.wait(signal)
    }

    /// Serves the worker until there is a signal. After an error the worker is of no more use.
    pub(crate) fn next(&mut self) -> Result<WorkerSignal, Error> {
        loop {
            self.deadline.check()?;
            let Some(message) = self.process.receive(self.spec.limits())? else { continue };
            match message {
                ToHost::Done(outcome) => return self.outcome(outcome).map(WorkerSignal::Done),
                ToHost::Busy => return Ok(WorkerSignal::Busy),
                ToHost::Idle => return Ok(WorkerSignal::Idle),
                ToHost::Emit { name, json } => return Ok(WorkerSignal::Emit { name, json }),
                ToHost::HostCall { id, path, args } => self.host_call(id, path, args)?,
                ToHost::Log { level, text } => {
                    self.console_bytes += text.len() + OVERHEAD;
                    if self.console_bytes > self.limits().console {
                        return Err(self.exceeded(Limit::Console));
                    }
                    self.log(text.len(), Message::Console(level, text))?;
                }
                ToHost::Missing(grant) => {
                    let WorkerSpec { settings, plugin, .. } = &*self.spec;
                    let notice =
                        settings.messages.as_ref().and_then(|it| it.notice(plugin, &grant));
                    notice.map_or(Ok(()), |notice| self.log(0, notice))?;
                }
                ToHost::NeedBytecode { library } => {
                    let bytecode = self.spec.bytecode(&library);
                    let bytecode =
                        bytecode.ok_or_else(|| Error::protocol("a library that is not granted"))?;
                    self.send(&ToWorker::Bytecode(bytecode.into()))?;
                }
                ToHost::Exceeded(limit) => return Err(self.exceeded(limit)),
                ToHost::CannotStart(cause) => {
                    return Err(Error::Spawn(std::io::Error::other(cause)));
                }
            }
        }
    }

    fn outcome(&self, outcome: Result<Datum, EntryFailure>) -> Result<Result<Datum, Error>, Error> {
        Ok(match outcome {
            Ok(result) if result.size() > self.limits().result => {
                return Err(self.exceeded(Limit::Result));
            }
            Ok(result) => Ok(result),
            Err(EntryFailure::NotFound(message)) => Err(Error::NotFound(message)),
            Err(EntryFailure::Threw(error))
                if error.name == "RangeError" && error.message == STACK_OVERFLOW =>
            {
                Err(self.exceeded(Limit::Stack))
            }
            Err(EntryFailure::Threw(error)) => Err(Error::Script(Box::new(error.shortened()))),
        })
    }

    fn log(&mut self, bytes: usize, message: Message) -> Result<(), Error> {
        if self.spec.settings.messages.is_none() {
            return Ok(());
        }
        let spec = self.spec.clone();
        self.run_in_order(bytes, Limit::Console, move || {
            if let Some(sink) = &spec.settings.messages {
                (sink.deliver)(&spec.plugin, message);
            }
        })
    }

    /// Runs the host's `work` after all that the plugin asked for earlier has started.
    pub(crate) fn run_in_order(
        &mut self,
        bytes: usize,
        limit: Limit,
        work: impl FnOnce() + Send + 'static,
    ) -> Result<(), Error> {
        let reservation = self.reserve(0, bytes, limit)?;
        self.dispatcher()?.submit(Box::pin(async move {
            let _a_panic_is_already_reported = catch_unwind(AssertUnwindSafe(work));
            drop(reservation);
        }));
        Ok(())
    }

    fn host_call(&mut self, id: u64, path: String, args: Vec<Datum>) -> Result<(), Error> {
        // A call with too many values is refused unparsed, and so costs only its text.
        let values = Some(args.iter().map(Datum::json_values).sum())
            .filter(|&count| count <= json::MAX_VALUES);
        let parsed = values.unwrap_or(0) * json::VALUE_SIZE;
        let bytes =
            path.len() + parsed + args.iter().map(|arg| arg.size() + OVERHEAD).sum::<usize>();
        let reservation = self.reserve(1, bytes, Limit::PendingHostCalls)?;
        let (spec, abandoned) = (self.spec.clone(), self.abandoned.token().clone());
        let call = IncomingCall {
            path,
            args,
            spec: spec.clone(),
            clock: self.deadline.clock.clone(),
            abandoned: abandoned.clone(),
        };
        let (answerer, sender) = (self.answerer.clone(), self.process.sender.clone());
        self.dispatcher()?.submit(Box::pin(async move {
            if abandoned.is_cancelled() {
                return;
            }
            let most = spec.limits().message;
            let result = answerer(call).await.and_then(|value| {
                if value.size() <= most { Ok(value) } else { Err(Limit::Message.describe(most)) }
            });
            // This comes first, since the plugin may make another call as soon as it has the reply.
            drop(reservation);
            let _worker_was_given_up =
                sender.send(&frame(&ToWorker::Reply { id, result }), || abandoned.check());
        }));
        Ok(())
    }

    fn reserve(
        &self,
        calls: usize,
        bytes: usize,
        limit: Limit,
    ) -> Result<BacklogReservation, Error> {
        let reservation = self.backlog.reserve(calls, bytes + OVERHEAD, self.limits());
        reservation.ok_or_else(|| self.exceeded(limit))
    }

    fn dispatcher(&mut self) -> Result<&Dispatcher, Error> {
        let dispatcher =
            self.dispatcher.take().map_or_else(Dispatcher::start, Ok).map_err(Error::Spawn)?;
        Ok(self.dispatcher.insert(dispatcher))
    }

    /// Ends an exchange that went well, and its worker.
    pub(crate) fn close(self) -> Result<(), Error> {
        self.finish().map(drop)
    }

    /// Ends an exchange that went well, and gives back the worker.
    pub(super) fn finish(mut self) -> Result<WorkerProcess, Error> {
        if let Some(dispatcher) = self.dispatcher.take() {
            dispatcher.finish(|| self.deadline.check())?;
        }
        Ok(self.process)
    }

    /// Kills the worker, and gives its last console lines a moment to reach the host.
    pub(crate) fn abort(mut self) {
        self.process.kill();
        self.abandoned.token().cancel();
        let began = Instant::now();
        let check = || if began.elapsed() < 2 * TICK { Ok(()) } else { Err(Error::Cancelled) };
        let _a_handler_is_stuck = self.dispatcher.take().map(|dispatcher| dispatcher.finish(check));
    }
}
