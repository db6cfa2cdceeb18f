//! What a plugin may use up.

use std::time::Duration;

use serde::{Deserialize, Serialize};

const MIB: usize = 1 << 20;

/// The limits on each call, and on each entry into a resident plugin. All are on by default.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// Wall-clock time, waiting for a worker included. Default: 10 s.
    pub timeout: Duration,
    /// Bytes of JavaScript heap, with what native helpers copy out of it. Default: 64 MiB.
    pub memory: usize,
    /// Bytes of stack, at most 16 MiB and half of what the system gives a process. Default: 4 MiB.
    pub stack: usize,
    /// Bytes of one result, or of one rendered template. Default: 16 MiB.
    pub result: usize,
    /// Bytes of one message between host and plugin. Default: 24 MiB.
    pub message: usize,
    /// Bytes of console output, each line counting 64 more. Default: 1 MiB.
    pub console: usize,
    /// Host calls under way at once. Together they may hold twice `message`. Default: 1,024.
    pub pending_host_calls: usize,
    /// Timers set at once. Default: 10,000.
    pub timers: usize,
    /// Bytes in one plugin's store, each item counting 32 more. Default: 10 MiB.
    pub storage: usize,
    /// How deep `context.util.render` may nest. Default: 8.
    pub render_depth: usize,
    /// Events waiting for a resident plugin, or sent by it in one entry. Default: 10,000.
    pub events: usize,
    /// Makes callers write `..Limits::default()`, so that a limit can be added.
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            timeout: Duration::from_secs(10),
            memory: 64 * MIB,
            stack: 4 * MIB,
            result: 16 * MIB,
            message: 24 * MIB,
            console: MIB,
            pending_host_calls: 1024,
            timers: 10_000,
            storage: 10 * MIB,
            render_depth: 8,
            events: 10_000,
            _non_exhaustive: (),
        }
    }
}

/// Which field of [`Limits`] a plugin went past.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Limit {
    Memory,
    Stack,
    Result,
    Message,
    Console,
    PendingHostCalls,
    Timers,
    Storage,
    RenderDepth,
    Events,
}

impl Limits {
    /// What a limit is set to.
    pub fn value_of(&self, limit: Limit) -> usize {
        match limit {
            Limit::Memory => self.memory,
            Limit::Stack => self.stack,
            Limit::Result => self.result,
            Limit::Message => self.message,
            Limit::Console => self.console,
            Limit::PendingHostCalls => self.pending_host_calls,
            Limit::Timers => self.timers,
            Limit::Storage => self.storage,
            Limit::RenderDepth => self.render_depth,
            Limit::Events => self.events,
        }
    }
}

impl Limit {
    /// What to tell of a plugin that went past this limit, which is set to `value`.
    pub fn describe(self, value: usize) -> String {
        let bytes = format_size(value);
        match self {
            Self::Memory => format!("out of memory: the memory limit is {bytes}"),
            Self::Stack => format!("stack overflow: the stack limit is {bytes}"),
            Self::Result => format!("result too large: the result size limit is {bytes}"),
            Self::Message => format!("message too large: the message size limit is {bytes}"),
            Self::Console => format!("too much console output: the console limit is {bytes}"),
            Self::PendingHostCalls => {
                format!("too many pending host calls, or too large: the limit is {value}")
            }
            Self::Timers => format!("too many timers: the limit is {value}"),
            Self::Storage => format!("the store is full: the storage limit is {bytes}"),
            Self::RenderDepth => {
                format!("renders nest too deeply: the render depth limit is {value}")
            }
            Self::Events => format!("too many events waiting: the limit is {value}"),
        }
    }
}

/// Such as `64 MiB`.
pub fn format_size(bytes: usize) -> String {
    humansize::format_size(bytes, humansize::BINARY)
}
