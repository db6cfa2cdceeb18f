//! One worker process and the socket to it.

use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, LazyLock, Mutex};

use rustix::event::{PollFd, PollFlags, poll};

use super::TICK;
use crate::protocol::{FrameError, Inbox, ToHost};
use crate::worker::PROGRAM_NAME;
use crate::{Error, Limit, Limits, spin};

pub(crate) const LIBRARY_PATH: &str = "LD_LIBRARY_PATH";

/// The folders of that variable from which this process took a shared library. A worker could not
/// start without them, and forgets them before it runs a plugin.
static NEEDED_LIBRARY_PATH: LazyLock<Option<OsString>> = LazyLock::new(|| {
    let folders = std::env::var_os(LIBRARY_PATH)?;
    let maps = std::fs::read_to_string("/proc/self/maps").ok()?;
    let mapped = maps.lines().filter_map(|line| Some(Path::new(&line[line.find('/')?..])));
    let libraries: Vec<_> = mapped
        .filter(|file| file.to_string_lossy().contains(".so"))
        .filter_map(Path::parent)
        .collect();
    let needed = std::env::split_paths(&folders).filter(|folder| {
        folder.canonicalize().is_ok_and(|real| libraries.contains(&real.as_path()))
    });
    std::env::join_paths(needed).ok().filter(|needed| !needed.is_empty())
});

/// Dropping it kills the worker.
pub(crate) struct Process {
    child: Child,
    inbox: Inbox,
    pub(super) socket: Arc<Socket>,
    /// The worker ends when this closes, even if the host is killed.
    _lifeline: UnixStream,
}

/// Shared with the thread that writes the replies to host calls.
pub(super) struct Socket {
    stream: UnixStream,
    writing: Mutex<()>,
}

impl Process {
    pub(super) fn spawn(executable: Option<&Path>, limits: &Limits) -> io::Result<Self> {
        let (stream, their_stream) = UnixStream::pair()?;
        let (lifeline, their_lifeline) = UnixStream::pair()?;
        stream.set_read_timeout(Some(TICK))?;
        stream.set_write_timeout(Some(TICK))?;
        let child = Command::new(executable.map_or_else(own_executable, |path| Ok(path.into()))?)
            .arg0(PROGRAM_NAME)
            .env_clear()
            .envs(NEEDED_LIBRARY_PATH.iter().map(|path| (LIBRARY_PATH, path)))
            .stdin(OwnedFd::from(their_stream))
            .stdout(OwnedFd::from(their_lifeline))
            .stderr(Stdio::null())
            // Ctrl-C is for the host to handle.
            .process_group(0)
            .spawn()?;
        let socket = Arc::new(Socket { stream, writing: Mutex::new(()) });
        Ok(Self { child, inbox: Inbox::new(limits.message), socket, _lifeline: lifeline })
    }

    /// The next message, or none after a short wait.
    pub(super) fn receive(&mut self, limits: &Limits) -> Result<Option<ToHost>, Error> {
        if let Some(message) = self.take(limits)? {
            return Ok(Some(message));
        }
        spin::until(|| spin::is_readable(&self.socket.stream));
        match self.inbox.fill(&self.socket.stream) {
            Ok(()) => self.take(limits),
            Err(error) if is_momentary(&error) => Ok(None),
            Err(_) => Err(self.crashed()),
        }
    }

    fn take(&mut self, limits: &Limits) -> Result<Option<ToHost>, Error> {
        self.inbox.take().map_err(|error| match error {
            FrameError::TooLarge => limits.exceeded(Limit::Message),
            FrameError::Malformed(cause) => Error::protocol(cause),
        })
    }

    /// Sleeps until the worker speaks or ends, which gives true, or `other` can be read.
    pub(crate) fn wait_beside(&self, other: &UnixStream) -> bool {
        let mut sources =
            [PollFd::new(&self.socket.stream, PollFlags::IN), PollFd::new(other, PollFlags::IN)];
        !self.inbox.is_empty()
            || (poll(&mut sources, None).is_ok() && !sources[0].revents().is_empty())
    }

    /// An idle worker says nothing, so anything to read means that it ended or is broken.
    pub(super) fn is_quiet(&self) -> bool {
        self.inbox.is_empty() && !spin::is_readable(&self.socket.stream)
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

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        let _reaped_by_someone_else = self.child.wait();
    }
}

impl Socket {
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
            match (&self.stream).write(frame) {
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

fn own_executable() -> io::Result<PathBuf> {
    // On Linux this name stays good after an upgrade replaces the file.
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}
