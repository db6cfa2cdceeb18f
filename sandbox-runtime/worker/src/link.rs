//! The worker's end of the socket. A worker whose host is gone just ends.

use std::collections::VecDeque;
use std::io::{ErrorKind, Write};
use std::time::Duration;

use sandbox_protocol::frames::{FrameReader, frame};
use sandbox_protocol::{ToHost, ToWorker, spin};
use serde::de::DeserializeOwned;

use crate::engine::TrustedBytecode;
use crate::system::{self, HostSocket};

pub(crate) fn send(message: &ToHost) {
    if HostSocket.write_all(&frame(message)).is_err() {
        system::exit();
    }
}

pub(crate) fn send_and_exit(message: &ToHost) -> ! {
    send(message);
    system::exit()
}

pub(crate) struct Receiver {
    frames: FrameReader,
    /// What came while the worker was waiting for bytecode.
    deferred: VecDeque<ToWorker>,
}

impl Receiver {
    pub(crate) fn new() -> Self {
        Self { frames: FrameReader::new(u32::MAX as usize), deferred: VecDeque::new() }
    }

    pub(crate) fn read<T: DeserializeOwned>(&mut self) -> T {
        loop {
            match self.frames.take() {
                Ok(Some(message)) => return message,
                Ok(None) => {}
                Err(_) => send_and_exit(&ToHost::CannotStart(
                    "the worker executable is from another build".into(),
                )),
            }
            spin::until(|| HostSocket.is_readable_within(Duration::ZERO));
            let read = self.frames.fill(HostSocket);
            if read.is_err_and(|error| error.kind() != ErrorKind::Interrupted) {
                system::exit();
            }
        }
    }

    /// The next message, or none if `timeout` passes first.
    pub(crate) fn next(&mut self, timeout: Option<Duration>) -> Option<ToWorker> {
        if let Some(message) = self.deferred.pop_front() {
            return Some(message);
        }
        let timeout = timeout.filter(|_| self.frames.is_empty());
        timeout.is_none_or(|timeout| HostSocket.is_readable_within(timeout)).then(|| self.read())
    }

    /// A library's bytecode. It is leaked, since the worker keeps it for life.
    pub(crate) fn fetch_bytecode(&mut self, library: &str) -> TrustedBytecode {
        send(&ToHost::NeedBytecode { library: library.into() });
        loop {
            match self.read() {
                // SAFETY: the host sends bytecode only from a registry whose engine and digest it
                // has checked.
                ToWorker::Bytecode(bytes) => return unsafe { TrustedBytecode::new(bytes.leak()) },
                other => self.deferred.push_back(other),
            }
        }
    }
}
