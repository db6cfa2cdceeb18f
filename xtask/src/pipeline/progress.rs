//! How a build shows what it is doing.

use std::fmt::Display;

/// Is told of each task as it starts and ends, from any thread.
pub trait Progress: Sync {
    /// A task such as `Fetching uuid@11.1.1` has started.
    fn started(&self, task: &str);

    /// One of the tasks has ended.
    fn ended(&self);
}

/// A task under way, until it is dropped.
#[must_use]
pub struct ShownTask<'a>(&'a dyn Progress);

impl<'a> ShownTask<'a> {
    pub fn start(progress: &'a dyn Progress, verb: &str, subject: impl Display) -> Self {
        progress.started(&format!("{verb} {subject}"));
        Self(progress)
    }
}

impl Drop for ShownTask<'_> {
    fn drop(&mut self) {
        self.0.ended();
    }
}
