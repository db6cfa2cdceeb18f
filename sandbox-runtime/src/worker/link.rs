//! The worker's end of the socket. A worker whose host is gone just ends.

use std::collections::VecDeque;
use std::io::{ErrorKind, Write};
use std::os::unix::net::UnixStream;
use std::sync::OnceLock;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use serde::de::DeserializeOwned;

use super::os;
use crate::protocol::{Inbox, ToHost, ToWorker, frame};
use crate::spin;

/// Global, because the allocator must reach it when memory runs out.
static SOCKET: OnceLock<UnixStream> = OnceLock::new();

fn socket() -> &'static UnixStream {
    SOCKET.get_or_init(os::host_socket)
}

pub(super) fn send(message: &ToHost) {
    if socket().write_all(&frame(message)).is_err() {
        os::exit();
    }
}

pub(super) fn send_and_exit(message: &ToHost) -> ! {
    send(message);
    os::exit()
}

pub(super) struct Receiver {
    inbox: Inbox,
    /// What came while the worker was waiting for bytecode.
    deferred: VecDeque<ToWorker>,
}

impl Receiver {
    pub(super) fn new() -> Self {
        Self { inbox: Inbox::new(u32::MAX as usize), deferred: VecDeque::new() }
    }

    pub(super) fn read<T: DeserializeOwned>(&mut self) -> T {
        loop {
            match self.inbox.take() {
                Ok(Some(message)) => return message,
                Ok(None) => {}
                Err(_) => send_and_exit(&ToHost::Unfit(
                    "the worker executable is from another build".into(),
                )),
            }
            spin::until(|| spin::is_readable(socket()));
            if self.inbox.fill(socket()).is_err_and(|error| error.kind() != ErrorKind::Interrupted)
            {
                os::exit();
            }
        }
    }

    /// The next message, or none if `patience` runs out first.
    pub(super) fn next(&mut self, patience: Option<Duration>) -> Option<ToWorker> {
        if let Some(message) = self.deferred.pop_front() {
            return Some(message);
        }
        if let Some(patience) = patience.filter(|_| self.inbox.is_empty()) {
            let timeout = Timespec::try_from(patience).ok();
            poll(&mut [PollFd::new(socket(), PollFlags::IN)], timeout.as_ref())
                .ok()
                .filter(|&ready| ready > 0)?;
        }
        Some(self.read())
    }

    pub(super) fn fetch_bytecode(&mut self, library: &str) -> Vec<u8> {
        send(&ToHost::NeedBytecode { library: library.into() });
        loop {
            match self.read() {
                ToWorker::Bytecode(bytecode) => return bytecode,
                other => self.deferred.push_back(other),
            }
        }
    }
}
