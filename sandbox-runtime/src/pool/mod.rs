//! Worker processes: starting and keeping them, their deadlines, and one exchange with one of them.

mod assignment;
mod backlog;
mod cancel;
mod deadline;
mod dispatcher;
mod exchange;
mod message;
mod process;
mod time_zone;
mod workers;

pub(crate) use self::assignment::{Assignment, WorkerSettings};
pub use self::cancel::Cancel;
pub(crate) use self::cancel::CancelOnDrop;
pub(crate) use self::deadline::{Deadline, DeadlineClock};
pub(crate) use self::exchange::{Answerer, Exchange, IncomingCall, PendingAnswer, WorkerSignal};
pub use self::message::Message;
pub(crate) use self::message::MessageSink;
pub(crate) use self::workers::{Pool, WorkerLease};
