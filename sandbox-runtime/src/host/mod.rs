//! The host's side: starts workers, keeps their deadlines, and answers their calls.

mod builder;
mod calls;
mod deadline;
mod dispatcher;
mod exchange;
mod hooks;
mod message;
mod pool;
mod process;
mod sandbox;
mod scripts;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use self::builder::Builder;
pub use self::calls::{Action, ActionKind, Exports, Tag};
pub use self::deadline::Cancel;
pub(crate) use self::deadline::{Clock, Deadline, TICK};
pub(crate) use self::exchange::{Exchange, Role, Scope, Signal};
pub use self::hooks::{Pair, Request, Response};
pub use self::message::{Level, Message};
pub(crate) use self::process::LIBRARY_PATH;
use self::process::Process;
pub use self::sandbox::{Context, Sandbox};
pub use self::scripts::{TestFailure, TestResult};

/// No lock in this crate guards state that a panic could leave half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
