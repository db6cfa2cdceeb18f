//! The host's half of a conversation with a worker, which checks all that the worker says.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use super::deadline::CancelOnDrop;
use super::dispatcher::{Backlog, Dispatcher, Share};
use super::{Deadline, Process, TICK};
use crate::datum::Datum;
use crate::protocol::{Failure, Setup, ToHost, ToWorker, VERSION, frame};
use crate::{Cancel, Error, Grants, Limit, Limits, Message, Plugin, Sandbox, handlers, json};

/// What a line of output or a job costs the host besides its text.
const OVERHEAD: usize = 64;
const STACK_OVERFLOW: &str = "Maximum call stack size exceeded";

/// Who is being served, and with what authority.
pub(crate) struct Scope {
    pub(crate) sandbox: Sandbox,
    pub(crate) plugin: Plugin,
    pub(crate) grants: Grants,
    pub(crate) role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Call,
    /// Has no access to the host.
    Discovery,
    Resident,
}

/// What an exchange leaves to its owner.
pub(crate) enum Signal {
    Done(Result<Datum, Error>),
    Busy,
    Idle,
    Emit { name: String, json: String },
}

pub(crate) struct Exchange {
    pub(crate) process: Process,
    deadline: Deadline,
    scope: Arc<Scope>,
    dispatcher: Option<Dispatcher>,
    backlog: Arc<Backlog>,
    console_bytes: usize,
    /// Stops the host's work for this exchange once the worker is given up.
    abandoned: CancelOnDrop,
}

impl Exchange {
    /// Talks to a warm worker, or starts one.
    pub(crate) fn open(
        scope: Arc<Scope>,
        warm: Option<Process>,
        deadline: Deadline,
    ) -> Result<Self, Error> {
        let process = warm.map_or_else(|| start_worker(&scope, &deadline), Ok)?;
        let abandoned = CancelOnDrop(Cancel::default());
        Ok(Self {
            process,
            deadline,
            scope,
            dispatcher: None,
            backlog: Arc::default(),
            console_bytes: 0,
            abandoned,
        })
    }

    fn limits(&self) -> &Limits {
        self.scope.sandbox.limits()
    }

    fn frame_within_limit(&self, message: &ToWorker) -> Result<Vec<u8>, Error> {
        let frame = frame(message);
        if frame.len() > self.limits().message && !matches!(message, ToWorker::Bytecode(_)) {
            return Err(self.limits().exceeded(Limit::Message));
        }
        Ok(frame)
    }

    pub(crate) fn send(&self, message: &ToWorker) -> Result<(), Error> {
        self.process.socket.send(&self.frame_within_limit(message)?, || self.deadline.check())
    }

    /// Sends from another thread, since a resident plugin may be writing and need this one to read.
    pub(crate) fn post(&self, message: &ToWorker) -> Result<(), Error> {
        let frame = self.frame_within_limit(message)?;
        let (socket, abandoned) = (self.process.socket.clone(), self.abandoned.0.clone());
        let send = move || socket.send(&frame, || abandoned.check());
        std::thread::Builder::new().spawn(send).map(drop).map_err(Error::Spawn)
    }

    /// Gives an entry into a resident plugin its own time and console allowance.
    pub(crate) fn begin_entry(&mut self) {
        self.deadline.clock.restart();
        self.console_bytes = 0;
    }

    /// Serves the worker until there is a signal. After an error the worker is of no more use.
    pub(crate) fn next(&mut self) -> Result<Signal, Error> {
        loop {
            self.deadline.check()?;
            let Some(message) = self.process.receive(self.scope.sandbox.limits())? else {
                continue;
            };
            match message {
                ToHost::Done(outcome) => return self.outcome(outcome).map(Signal::Done),
                ToHost::Busy => return Ok(Signal::Busy),
                ToHost::Idle => return Ok(Signal::Idle),
                ToHost::Emit { name, json } => return Ok(Signal::Emit { name, json }),
                ToHost::HostCall { id, path, args } => self.host_call(id, path, args)?,
                ToHost::Log { level, text } => {
                    self.console_bytes += text.len() + OVERHEAD;
                    if self.console_bytes > self.limits().console {
                        return Err(self.limits().exceeded(Limit::Console));
                    }
                    self.log(text.len(), Message::Console(level, text))?;
                }
                ToHost::Reached(reach) => {
                    let plugin = &self.scope.plugin;
                    if !plugin.declares_permissions()
                        && !plugin.source.noticed.swap(true, Ordering::Relaxed)
                    {
                        self.log(0, reach.into())?;
                    }
                }
                ToHost::NeedBytecode { library } => self.send_bytecode(&library)?,
                ToHost::Exceeded(limit) => return Err(self.limits().exceeded(limit)),
                ToHost::Unfit(cause) => return Err(Error::Spawn(std::io::Error::other(cause))),
            }
        }
    }

    fn outcome(&self, outcome: Result<Datum, Failure>) -> Result<Result<Datum, Error>, Error> {
        Ok(match outcome {
            Ok(result) if result.size() > self.limits().result => {
                return Err(self.limits().exceeded(Limit::Result));
            }
            Ok(result) => Ok(result),
            Err(Failure::NotFound(message)) => Err(Error::NotFound(message)),
            Err(Failure::Threw(error))
                if error.name == "RangeError" && error.message == STACK_OVERFLOW =>
            {
                Err(self.limits().exceeded(Limit::Stack))
            }
            Err(Failure::Threw(error)) => Err(Error::Script(Box::new(error.shortened()))),
        })
    }

    fn send_bytecode(&self, library: &str) -> Result<(), Error> {
        let registry = self.scope.sandbox.registry();
        let is_granted =
            registry.reachable(&self.scope.grants).iter().any(|info| info.name == library);
        let bytecode = registry.bytecode(library).filter(|_| is_granted);
        self.send(&ToWorker::Bytecode(
            bytecode.ok_or_else(|| Error::protocol("a library that is not granted"))?.into(),
        ))
    }

    fn log(&mut self, bytes: usize, message: Message) -> Result<(), Error> {
        let Some(sink) = self.scope.sandbox.host().on_message.clone() else { return Ok(()) };
        let plugin = self.scope.plugin.clone();
        self.run_in_order(bytes, Limit::Console, move || sink(&plugin, message))
    }

    /// Runs the host's `work` after all that the plugin asked for earlier has started.
    pub(crate) fn run_in_order(
        &mut self,
        bytes: usize,
        limit: Limit,
        work: impl FnOnce() + Send + 'static,
    ) -> Result<(), Error> {
        let share = self.reserve(0, bytes, limit)?;
        self.dispatcher()?.submit(Box::pin(async move {
            let _a_panic_is_already_reported =
                std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
            drop(share);
        }));
        Ok(())
    }

    fn host_call(&mut self, id: u64, path: String, args: Vec<Datum>) -> Result<(), Error> {
        // Past the most values the call is refused unparsed, and costs only its text.
        let values = Some(args.iter().map(Datum::json_values).sum())
            .filter(|&count| count <= json::MAX_VALUES);
        let parsed = values.unwrap_or(0) * json::VALUE_SIZE;
        let bytes =
            path.len() + parsed + args.iter().map(|arg| arg.size() + OVERHEAD).sum::<usize>();
        let share = self.reserve(1, bytes, Limit::PendingHostCalls)?;
        let (scope, socket, abandoned) =
            (self.scope.clone(), self.process.socket.clone(), self.abandoned.0.clone());
        let clock = self.deadline.clock.clone();
        self.dispatcher()?.submit(Box::pin(async move {
            if abandoned.is_cancelled() {
                return;
            }
            let limits = scope.sandbox.limits();
            let result = handlers::answer(&scope, clock, abandoned.clone(), &path, args)
                .await
                .and_then(|value| {
                    let fits = value.size() <= limits.message;
                    fits.then_some(value).ok_or_else(|| limits.exceeded(Limit::Message).to_string())
                });
            // First, since the plugin may make another call as soon as it has the reply.
            drop(share);
            let _worker_was_given_up =
                socket.send(&frame(&ToWorker::Reply { id, result }), || abandoned.check());
        }));
        Ok(())
    }

    fn reserve(&self, calls: usize, bytes: usize, limit: Limit) -> Result<Share, Error> {
        let (share, calls, bytes) = self.backlog.add(calls, bytes + OVERHEAD);
        let limits = self.limits();
        if calls > limits.pending_host_calls || bytes / 2 > limits.message {
            return Err(limits.exceeded(limit));
        }
        Ok(share)
    }

    fn dispatcher(&mut self) -> Result<&Dispatcher, Error> {
        let dispatcher =
            self.dispatcher.take().map_or_else(Dispatcher::start, Ok).map_err(Error::Spawn)?;
        Ok(self.dispatcher.insert(dispatcher))
    }

    /// Ends an exchange that went well, and gives back the worker.
    pub(crate) fn finish(mut self) -> Result<Process, Error> {
        self.dispatcher
            .take()
            .map_or(Ok(()), |dispatcher| dispatcher.finish(|| self.deadline.check()))?;
        Ok(self.process)
    }

    /// Kills the worker, and gives its last console lines a moment to reach the host.
    pub(crate) fn abort(mut self) {
        self.process.kill();
        self.abandoned.0.cancel();
        let began = Instant::now();
        let check = || if began.elapsed() < 2 * TICK { Ok(()) } else { Err(Error::Cancelled) };
        let _a_handler_is_stuck = self.dispatcher.take().map(|dispatcher| dispatcher.finish(check));
    }
}

fn start_worker(scope: &Scope, deadline: &Deadline) -> Result<Process, Error> {
    let (sandbox, source) = (&scope.sandbox, &scope.plugin.source);
    let process = Process::spawn(sandbox.host().worker_executable.as_deref(), sandbox.limits())
        .map_err(Error::Spawn)?;
    let setup = Setup {
        version: VERSION.into(),
        limits: sandbox.limits().clone(),
        time_zone: std::env::var("TZ").ok(),
        grants: scope.grants.clone(),
        reports_reach: !scope.plugin.declares_permissions(),
        main: source.main.clone(),
        files: source.files.clone(),
        libraries: sandbox.registry().reachable(&scope.grants),
        app_version: sandbox.host().app_version.clone(),
    };
    process.socket.send(&frame(&setup), || deadline.check())?;
    Ok(process)
}
