//! The terminal and signals on Unix.

use std::sync::OnceLock;
use std::{io, process, thread};

use rustix::termios::{LocalModes, OptionalActions, Termios, tcgetattr, tcsetattr};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::{Handle, Signals};

/// Set by the first prompt that hides what is typed.
static USUAL_MODES: OnceLock<Termios> = OnceLock::new();

pub fn hide_typing() -> io::Result<()> {
    let mut modes = tcgetattr(io::stdin())?;
    USUAL_MODES.get_or_init(|| modes.clone());
    modes.local_modes = (modes.local_modes - LocalModes::ECHO) | LocalModes::ECHONL;
    Ok(tcsetattr(io::stdin(), OptionalActions::Now, &modes)?)
}

/// Shows typing again. A plugin may end, and this program with it, while its prompt is open.
pub fn restore_terminal() {
    if let Some(modes) = USUAL_MODES.get() {
        let _terminal_is_gone = tcsetattr(io::stdin(), OptionalActions::Now, modes);
    }
}

/// Ctrl-C, and the system's request to end.
pub struct StopRequests(Signals);

impl StopRequests {
    pub fn listen() -> io::Result<Self> {
        Signals::new([SIGINT, SIGTERM]).map(Self)
    }

    pub fn stopper(&self) -> Stopper {
        Stopper(self.0.handle())
    }

    /// Waits for the first request. A second one ends the program without waiting for anything.
    pub fn wait(mut self) {
        self.0.forever().next();
        let exit_at_next =
            move || self.0.forever().next().map(|signal| process::exit(128 + signal));
        let _the_deadline_still_bounds_the_wait = thread::Builder::new().spawn(exit_at_next);
    }
}

/// Ends [`StopRequests::wait`] from within the program.
pub struct Stopper(Handle);

impl Stopper {
    pub fn stop(&self) {
        self.0.close();
    }
}
