//! One line of progress on a terminal; nothing anywhere else.

use std::fmt::Display;
use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Counts steps as they are found and finished, and clears its line when dropped.
pub struct Progress(ProgressBar);

/// A step under way, until it is dropped.
pub struct Step<'a>(&'a ProgressBar);

impl Progress {
    /// Starts drawing, if stderr is a terminal.
    pub fn start() -> Self {
        if !std::io::stderr().is_terminal() {
            return Self(ProgressBar::hidden());
        }
        let style = ProgressStyle::with_template("{spinner} [{pos}/{len}] {wide_msg}");
        let bar = ProgressBar::new(0).with_style(style.expect("the template is valid"));
        bar.enable_steady_tick(Duration::from_millis(100));
        Self(bar.with_finish(ProgressFinish::AndClear))
    }

    /// Shows a step, such as `Fetching uuid@11.1.1`.
    #[must_use]
    pub fn step(&self, verb: &str, subject: impl Display) -> Step<'_> {
        self.0.inc_length(1);
        self.0.set_message(super::printable(&format!("{verb} {subject}")));
        Step(&self.0)
    }
}

impl Drop for Step<'_> {
    fn drop(&mut self) {
        self.0.inc(1);
    }
}
