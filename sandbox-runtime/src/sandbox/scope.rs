//! What belongs to a call, and not to the sandbox: its data, the other plugins, and what ends it.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use sandbox_protocol::{Datum, Grants};

use super::context::Context;
use crate::plugin::Plugin;
use crate::pool::{Cancel, Deadline, DeadlineClock};

#[derive(Clone, Default)]
pub(super) struct CallScope {
    pub(super) context: Arc<EncodedContext>,
    /// Those whose tags a template may use. In a nested render, the plugin that renders is first.
    pub(super) plugins: Arc<[Plugin]>,
    pub(super) cancels: Vec<Cancel>,
    pub(super) outer: Option<Arc<OuterCall>>,
    /// Set when `spawn` could get no thread, which then fails each call.
    pub(super) no_thread: Option<Arc<io::Error>>,
}

/// The call whose `context.util.render` is being served.
pub(super) struct OuterCall {
    pub(super) grants: Grants,
    /// From 1.
    pub(super) depth: usize,
    pub(super) clock: Arc<DeadlineClock>,
}

impl CallScope {
    /// Starts a call's clock. A nested render runs on that of its outer call.
    pub(super) fn deadline(&self, timeout: Duration) -> Deadline {
        let outer_clock = self.outer.as_ref().map(|outer| outer.clock.clone());
        let clock = outer_clock.unwrap_or_else(|| DeadlineClock::start(timeout));
        Deadline { clock, cancels: self.cancels.clone() }
    }

    pub(super) fn depth(&self) -> usize {
        self.outer.as_ref().map_or(0, |outer| outer.depth)
    }

    /// The scope of a template that `plugin` renders.
    pub(super) fn nested(&self, plugin: &Plugin, outer: OuterCall, outer_ended: Cancel) -> Self {
        let others = self.plugins.iter().filter(|other| other.id() != plugin.id());
        Self {
            plugins: [plugin].into_iter().chain(others).cloned().collect(),
            cancels: self.cancels.iter().cloned().chain([outer_ended]).collect(),
            outer: Some(Arc::new(outer)),
            ..self.clone()
        }
    }
}

/// A context, with the JSON that workers get, so that it is encoded once for many calls.
pub(super) struct EncodedContext {
    pub(super) plain: Context,
    pub(super) json: Datum,
}

impl From<Context> for EncodedContext {
    fn from(plain: Context) -> Self {
        Self { json: Datum::json(&plain), plain }
    }
}

impl Default for EncodedContext {
    fn default() -> Self {
        Context::default().into()
    }
}
