//! All that the program asks of its operating system. Each system has a module with these names.

#[cfg(unix)]
mod unix;

#[cfg(unix)]
pub use self::unix::{StopRequests, Stopper, hide_typing, restore_terminal};
