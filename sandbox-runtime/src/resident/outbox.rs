//! The events on their way to the host, in one order for all versions of a resident plugin.

use std::cell::Cell;
use std::collections::VecDeque;
use std::sync::Mutex;

use sandbox_protocol::json;

use super::event::PluginEvent;
use crate::sync::lock;

thread_local! {
    static IS_DELIVERING: Cell<bool> = const { Cell::new(false) };
}

/// Whether the host's `on_event` is running on this thread. It must not wait for another event then.
pub(super) fn is_inside_on_event() -> bool {
    IS_DELIVERING.get()
}

/// An event waits in the form in which its size was counted. Parsed, it could be far larger.
pub(super) enum QueuedEvent {
    Ready(PluginEvent),
    Emitted { name: String, json: String },
}

pub(super) struct EventOutbox {
    /// Locked during a delivery, so that the host gets one event at a time.
    on_event: Mutex<Box<dyn Fn(PluginEvent) + Send + Sync>>,
    queue: Mutex<NumberedEvents>,
}

#[derive(Default)]
struct NumberedEvents {
    events: VecDeque<(u64, QueuedEvent)>,
    last_number: u64,
}

impl EventOutbox {
    pub(super) fn new(on_event: impl Fn(PluginEvent) + Send + Sync + 'static) -> Self {
        Self { on_event: Mutex::new(Box::new(on_event)), queue: Mutex::default() }
    }

    /// Fixes an event's place in the order, and gives its number for `deliver_through`.
    pub(super) fn queue(&self, event: QueuedEvent) -> u64 {
        let mut queue = lock(&self.queue);
        let number = queue.last_number + 1;
        queue.last_number = number;
        queue.events.push_back((number, event));
        number
    }

    /// Delivers that event, after all earlier ones that another version's thread has yet to deliver.
    pub(super) fn deliver_through(&self, number: u64) {
        let on_event = lock(&self.on_event);
        let next = || lock(&self.queue).events.pop_front_if(|(queued, _)| *queued <= number);
        let was_delivering = IS_DELIVERING.replace(true);
        while let Some((_, event)) = next() {
            on_event(match event {
                QueuedEvent::Ready(event) => event,
                QueuedEvent::Emitted { name, json } => {
                    PluginEvent::Emitted { name, payload: json::parse(&json).unwrap_or_default() }
                }
            });
        }
        IS_DELIVERING.set(was_delivering);
    }

    pub(super) fn deliver(&self, event: PluginEvent) {
        self.deliver_through(self.queue(QueuedEvent::Ready(event)));
    }
}
