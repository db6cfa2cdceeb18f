//! What host and worker say to each other: frames of a length and a postcard message.

use std::collections::BTreeMap;
use std::io::{self, Read};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::datum::Datum;
use crate::{Capability, Grants, Level, Limit, Limits, ScriptError};

/// A worker executable that was built apart from its host must carry the same crate.
pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The first frame that a worker gets.
#[derive(Serialize, Deserialize)]
pub(crate) struct Setup {
    pub(crate) version: String,
    pub(crate) limits: Limits,
    pub(crate) time_zone: Option<String>,
    pub(crate) grants: Grants,
    /// Whether to report what the plugin reaches for in vain.
    pub(crate) reports_reach: bool,
    pub(crate) main: String,
    pub(crate) files: BTreeMap<String, String>,
    /// The granted libraries and their peers.
    pub(crate) libraries: Vec<LibraryInfo>,
    pub(crate) app_version: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct LibraryInfo {
    pub(crate) name: String,
    pub(crate) modules: Vec<String>,
    pub(crate) peers: Vec<String>,
    pub(crate) dynamic_code: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum ToWorker {
    /// Runs a function of `js/plugin/entries.js` in a fresh state. `Done` answers.
    Call {
        entry: String,
        args: Vec<Datum>,
    },
    /// The same in the state that is there, which is then kept.
    Enter {
        entry: String,
        args: Vec<Datum>,
    },
    Reply {
        id: u64,
        result: Result<Datum, String>,
    },
    Bytecode(#[serde(with = "serde_bytes")] Vec<u8>),
}

/// Nothing in here is trusted.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum ToHost {
    Done(Result<Datum, Failure>),
    HostCall {
        id: u64,
        path: String,
        args: Vec<Datum>,
    },
    Log {
        level: Level,
        text: String,
    },
    Reached(Reach),
    NeedBytecode {
        library: String,
    },
    /// A resident plugin starts running, for whatever reason; `Idle` follows.
    Busy,
    Idle,
    Emit {
        name: String,
        json: String,
    },
    /// The worker's last words.
    Exceeded(Limit),
    Unfit(String),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Failure {
    Threw(ScriptError),
    NotFound(String),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Reach {
    Module(String),
    Capability(Capability),
}

const HEADER: usize = size_of::<u32>();
const READ_AHEAD: usize = 8 << 10;
/// A buffer up to this size is kept, since fresh memory costs more than the copy into it.
const KEPT: usize = 2 << 20;

pub(crate) fn frame(message: &impl Serialize) -> Vec<u8> {
    let mut start = Vec::with_capacity(256);
    start.extend([0; HEADER]);
    let mut bytes = postcard::to_io(message, start).expect("messages are plain data");
    let length = u32::try_from(bytes.len() - HEADER).unwrap_or(u32::MAX);
    bytes[..HEADER].copy_from_slice(&length.to_le_bytes());
    bytes
}

#[derive(Debug)]
pub(crate) enum FrameError {
    TooLarge,
    Malformed(postcard::Error),
}

/// Gathers frames from a stream whose reads may time out part of the way.
pub(crate) struct Inbox {
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    limit: usize,
}

impl Inbox {
    pub(crate) fn new(limit: usize) -> Self {
        Self { buffer: vec![0; READ_AHEAD], start: 0, end: 0, limit }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.start == self.end
    }

    fn frame_length(&self) -> Option<usize> {
        let header = self.buffer[self.start..self.end].first_chunk()?;
        Some(u32::from_le_bytes(*header) as usize)
    }

    /// The next message, if all of it has come.
    pub(crate) fn take<T: DeserializeOwned>(&mut self) -> Result<Option<T>, FrameError> {
        let Some(length) = self.frame_length() else { return Ok(None) };
        if length > self.limit {
            return Err(FrameError::TooLarge);
        }
        let Some(body) = self.buffer[self.start + HEADER..self.end].get(..length) else {
            return Ok(None);
        };
        let message = postcard::from_bytes(body).map_err(FrameError::Malformed)?;
        self.start += HEADER + length;
        if self.is_empty() && self.buffer.len() > KEPT {
            *self = Self::new(self.limit);
        }
        Ok(Some(message))
    }

    /// Reads once, after `take` gave nothing. The end of the stream is an error.
    pub(crate) fn fill(&mut self, mut stream: impl Read) -> io::Result<()> {
        let needed = HEADER + self.frame_length().unwrap_or(0).min(self.limit);
        let held = self.start..self.end;
        if self.buffer.len() < needed {
            let mut larger = vec![0; needed];
            larger[..held.len()].copy_from_slice(&self.buffer[held.clone()]);
            self.buffer = larger;
        } else if held.start > 0 {
            self.buffer.copy_within(held.clone(), 0);
        }
        (self.start, self.end) = (0, held.len());
        match stream.read(&mut self.buffer[self.end..])? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            count => self.end += count,
        }
        Ok(())
    }
}
