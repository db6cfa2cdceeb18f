//! One line of progress on a terminal; nothing anywhere else.

use std::io::IsTerminal;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::escape::printable;
use crate::pipeline::Progress;

/// Counts tasks as they start and end, and clears its line when dropped.
struct ProgressLine(ProgressBar);

/// Starts drawing, if stderr is a terminal.
pub fn start() -> Box<dyn Progress> {
    if !std::io::stderr().is_terminal() {
        return Box::new(ProgressLine(ProgressBar::hidden()));
    }
    let style = ProgressStyle::with_template("{spinner} [{pos}/{len}] {wide_msg}");
    let bar = ProgressBar::new(0).with_style(style.expect("the template is valid"));
    // It moves only as tasks start and end: a steady tick panics if its thread cannot start.
    Box::new(ProgressLine(bar.with_finish(ProgressFinish::AndClear)))
}

impl Progress for ProgressLine {
    fn started(&self, task: &str) {
        self.0.inc_length(1);
        self.0.set_message(printable(task));
    }

    fn ended(&self) {
        self.0.inc(1);
    }
}
