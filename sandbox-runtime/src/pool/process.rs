//! One worker process and the socket to it.

use std::io::{self, ErrorKind};
use std::process::Child;
use std::sync::{Arc, Mutex};

use sandbox_protocol::frames::{FrameError, FrameReader, frame};
use sandbox_protocol::{Limit, Limits, ToHost, spin};

use super::deadline::{Deadline, TICK};
use super::spec::WorkerSpec;
use crate::error::Error;
use crate::system::{self, WakeSignal, WorkerSocket};

/// Dropping it kills the worker.
pub(super) struct WorkerProcess {
    child: Child,
    frames: FrameReader,
    pub(super) sender: Arc<FrameSender>,
}

impl WorkerProcess {
    pub(super) fn start(spec: &WorkerSpec, deadline: &Deadline) -> Result<Self, Error> {
        let executable = spec.settings.executable.as_deref();
        let (child, socket) = system::spawn_worker(executable, TICK).map_err(Error::Spawn)?;
        let process = Self {
            child,
            frames: FrameReader::new(spec.limits().message),
            sender: Arc::new(FrameSender { socket, writing: Mutex::new(()) }),
        };
        process.sender.send(&frame(&spec.setup()), || deadline.check())?;
        Ok(process)
    }

    fn socket(&self) -> &WorkerSocket {
        &self.sender.socket
    }

    /// The next message, or none after a short wait.
    pub(super) fn receive(&mut self, limits: &Limits) -> Result<Option<ToHost>, Error> {
        if let Some(message) = self.take(limits)? {
            return Ok(Some(message));
        }
        spin::until(|| self.socket().is_readable());
        match self.frames.fill(self.sender.socket.reader()) {
            Ok(()) => self.take(limits),
            Err(error) if is_momentary(&error) => Ok(None),
            Err(_) => Err(self.crashed()),
        }
    }

    fn take(&mut self, limits: &Limits) -> Result<Option<ToHost>, Error> {
        self.frames.take().map_err(|error| match error {
            FrameError::TooLarge => Error::exceeded(Limit::Message, limits),
            FrameError::Malformed(cause) => Error::protocol(cause),
        })
    }

    /// Sleeps until the worker speaks or ends, which gives true, or until `signal` is raised.
    pub(super) fn wait(&self, signal: &WakeSignal) -> bool {
        !self.frames.is_empty() || self.socket().wait(signal)
    }

    /// An idle worker says nothing, so anything to read means that it ended or is broken.
    pub(super) fn is_quiet(&self) -> bool {
        self.frames.is_empty() && !self.socket().is_readable()
    }

    pub(super) fn kill(&mut self) {
        let _already_ended = self.child.kill();
    }

    fn crashed(&mut self) -> Error {
        self.kill();
        Error::Crashed(
            self.child.wait().map_or_else(|error| error.to_string(), |status| status.to_string()),
        )
    }
}

impl Drop for WorkerProcess {
    fn drop(&mut self) {
        self.kill();
        let _reaped_by_someone_else = self.child.wait();
    }
}

/// The socket, as the threads that write to a worker share it.
pub(super) struct FrameSender {
    socket: WorkerSocket,
    writing: Mutex<()>,
}

impl FrameSender {
    /// Writes a whole frame, unless `check` fails first. If the worker has ended, the next read
    /// tells why.
    pub(super) fn send(
        &self,
        mut frame: &[u8],
        check: impl Fn() -> Result<(), Error>,
    ) -> Result<(), Error> {
        let _turn = loop {
            match self.writing.try_lock() {
                Ok(turn) => break turn,
                Err(_) => check().map(|()| std::thread::sleep(TICK / 100))?,
            }
        };
        loop {
            match self.socket.write(frame) {
                Ok(count) if count == frame.len() => return Ok(()),
                Ok(count) => frame = &frame[count..],
                Err(error) if is_momentary(&error) => {}
                Err(_) => return Ok(()),
            }
            check()?;
        }
    }
}

fn is_momentary(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}
