//! The thread that keeps one version of a resident plugin running.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::event::PluginEvent;
use super::outbox::is_inside_on_event;
use super::session::Session;
use crate::error::Error;
use crate::system::WakeSignal;

const FIRST_BACK_OFF: Duration = Duration::from_millis(100);
/// The longest back-off, and the time that a plugin must last for its failures to be forgotten.
const LONGEST_BACK_OFF: Duration = Duration::from_secs(30);

/// Dropping it deactivates the plugin, and waits for that.
pub(super) struct Supervisor {
    wake: Arc<WakeSignal>,
    /// The thread gets its session through this, and stops when it closes.
    running: Option<mpsc::Sender<Session>>,
    /// Disconnects when the thread is done.
    ended: mpsc::Receiver<()>,
}

impl Supervisor {
    /// Calls `swap` once nothing can fail any more, and before the host is told.
    pub(super) fn start(mut session: Session, swap: impl FnOnce()) -> Result<Self, Error> {
        let wake = Arc::new(WakeSignal::new().map_err(Error::Spawn)?);
        let (running, orders) = mpsc::channel();
        let (their_wake, thread) =
            (wake.clone(), thread::Builder::new().name("sandbox-resident".into()));
        let (alive, ended) = mpsc::channel();
        let work = move || {
            let _alive = alive;
            supervise(&orders, &their_wake);
        };
        thread.spawn(work).map_err(Error::Spawn)?;
        swap();
        if let Err(error) = session.announce() {
            session.setup.outbox.deliver(PluginEvent::Failed { error, retry_in: None });
        }
        let _thread_is_waiting = running.send(session);
        Ok(Self { wake, running: Some(running), ended })
    }

    /// Starts the deactivation, and waits only a little: a stuck version must not hold up the next.
    pub(super) fn retire(&mut self) {
        self.running = None;
        self.wake.raise();
        let _still_ending = self.ended.recv_timeout(FIRST_BACK_OFF);
    }

    pub(super) fn has_ended(&self) -> bool {
        self.ended.try_recv() == Err(mpsc::TryRecvError::Disconnected)
    }

    pub(super) fn wake_signal(&self) -> Arc<WakeSignal> {
        self.wake.clone()
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        self.retire();
        // The thread ends by delivering an event, which has to wait for the one being delivered.
        if !is_inside_on_event() {
            let _disconnected = self.ended.recv();
        }
    }
}

fn supervise(orders: &mpsc::Receiver<Session>, wake: &Arc<WakeSignal>) {
    let Ok(first) = orders.recv() else { return };
    let (setup, plugin) = (first.setup.clone(), first.plugin.clone());
    let runs_on = |wait| matches!(orders.recv_timeout(wait), Err(mpsc::RecvTimeoutError::Timeout));
    let (mut session, mut back_off) = (Ok(first), FIRST_BACK_OFF);
    loop {
        let began = Instant::now();
        let served = session.and_then(|mut session| {
            while runs_on(Duration::ZERO) {
                if let Err(error) = session.serve(wake) {
                    return Err(session.abort(error));
                }
            }
            Ok(session)
        });
        if began.elapsed() > LONGEST_BACK_OFF {
            back_off = FIRST_BACK_OFF;
        }
        let (ended, retry_in) = match served {
            Ok(session) => (session.deactivate(), None),
            Err(error) => (Err(error), Some(back_off)),
        };
        if let Err(error) = ended {
            setup.outbox.deliver(PluginEvent::Failed { error, retry_in });
        }
        if !retry_in.is_some_and(runs_on) {
            return setup.outbox.deliver(PluginEvent::Deactivated);
        }
        back_off = LONGEST_BACK_OFF.min(2 * back_off);
        session = Session::activate(&setup, &plugin, Vec::new()).and_then(|mut session| {
            // A reload may have replaced this version while it was starting again.
            if runs_on(Duration::ZERO) {
                session.announce()?;
            }
            Ok(session)
        });
    }
}
