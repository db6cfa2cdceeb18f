//! The handle that an app calls plugins through.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::deadline::{CancelOnDrop, Clock};
use super::pool::Pool;
use super::{Builder, Deadline, Exchange, Role, Scope, Signal};
use crate::datum::Datum;
use crate::protocol::ToWorker;
use crate::{Cancel, Capability, Error, Grants, Limit, Limits, Plugin, Registry};

/// Runs plugins in worker processes. Clones are cheap, and share the workers.
///
/// Calls block. From async code, make them inside [`spawn`](Self::spawn).
#[derive(Clone)]
pub struct Sandbox {
    shared: Arc<Shared>,
    context: Arc<Context>,
    /// `context` as the worker gets it.
    context_json: Arc<str>,
    pub(crate) plugins: Arc<[Plugin]>,
    cancels: Vec<Cancel>,
    parent: Option<Arc<Parent>>,
}

struct Shared {
    host: Builder,
    pool: Arc<Pool>,
}

/// The call whose `context.util.render` this handle serves.
struct Parent {
    grants: Grants,
    depth: usize,
    clock: Arc<Clock>,
}

/// The plain data that a call's `context` carries. No capability gates it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Context {
    /// `context.context`, `{{ name }}` in templates, and the environment in hooks.
    pub variables: Map<String, Value>,
    /// `context.meta`, such as `requestId` and `workspaceId`.
    pub meta: Map<String, Value>,
    /// `context.renderPurpose`, such as `send` or `preview`.
    pub purpose: Option<String>,
}

impl Sandbox {
    pub(super) fn new(host: Builder) -> Self {
        let shared =
            Arc::new(Shared { pool: Pool::new(host.max_workers, host.idle_timeout), host });
        let (context, context_json, plugins) = Default::default();
        Self { shared, context, context_json, plugins, cancels: Vec::new(), parent: None }
            .with_context(Context::default())
    }

    /// A handle whose calls carry this data.
    #[must_use]
    pub fn with_context(&self, context: Context) -> Self {
        let context_json = serde_json::to_string(&context).expect("maps of JSON").into();
        Self { context: Arc::new(context), context_json, ..self.clone() }
    }

    /// A handle whose templates may use these plugins' tags. A plugin that renders a template can
    /// always use its own.
    #[must_use]
    pub fn with_plugins(&self, plugins: impl IntoIterator<Item = Plugin>) -> Self {
        Self { plugins: plugins.into_iter().collect(), ..self.clone() }
    }

    /// A handle whose calls end when `cancel` says so.
    #[must_use]
    pub fn with_cancel(&self, cancel: &Cancel) -> Self {
        let mut handle = self.clone();
        handle.cancels.push(cancel.clone());
        handle
    }

    /// Makes blocking calls from any async runtime. Dropping the future cancels them.
    pub fn spawn<T, F>(&self, calls: F) -> impl Future<Output = T> + Send + use<T, F>
    where
        T: Send + 'static,
        F: FnOnce(&Sandbox) -> T + Send + 'static,
    {
        let guard = CancelOnDrop(Cancel::default());
        let handle = self.with_cancel(&guard.0);
        let task = blocking::unblock(move || calls(&handle));
        async move {
            let _guard = guard;
            task.await
        }
    }

    /// What a plugin gets here: what it requests, under the ceiling.
    pub fn grants(&self, plugin: &Plugin) -> Grants {
        let mut grants = plugin.requested();
        if !plugin.is_first_party() {
            grants.capabilities.remove(&Capability::Credentials);
        }
        if let Some(ceiling) = &self.host().ceiling {
            grants.retain_shared(ceiling);
        }
        grants
    }

    pub(crate) fn host(&self) -> &Builder {
        &self.shared.host
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.host().limits
    }

    pub(crate) fn registry(&self) -> &Registry {
        &self.host().registry
    }

    pub(crate) fn context(&self) -> &Context {
        &self.context
    }

    pub(crate) fn context_datum(&self) -> Datum {
        Datum::Json(self.context_json.as_ref().into())
    }

    pub(crate) fn is_nested(&self) -> bool {
        self.parent.is_some()
    }

    pub(crate) fn scope(&self, plugin: &Plugin, role: Role) -> Scope {
        let mut grants = self.grants(plugin);
        // Discovery cannot call the host, and what it finds must not depend on who asked.
        if let Some(parent) = self.parent.as_ref().filter(|_| role != Role::Discovery) {
            grants.retain_shared(&parent.grants);
        }
        Scope { sandbox: self.clone(), plugin: plugin.clone(), grants, role }
    }

    /// Starts a call's clock. A nested render runs on its parent's.
    pub(crate) fn deadline(&self) -> Deadline {
        let clock = self
            .parent
            .as_ref()
            .map_or_else(|| Clock::start(self.limits().timeout), |parent| parent.clock.clone());
        Deadline { clock, cancels: self.cancels.clone() }
    }
}

impl Scope {
    /// Runs one entry of `js/plugin/entries.js` in a fresh state.
    pub(super) fn call(self, entry: &str, args: Vec<Datum>) -> Result<Datum, Error> {
        let scope = Arc::new(self);
        let deadline = scope.sandbox.deadline();
        deadline.check()?;
        let (seat, warm) = scope.sandbox.shared.pool.acquire(&scope, &deadline)?;
        let mut exchange = Exchange::open(scope.clone(), warm, deadline)?;
        let error = match exchange
            .send(&ToWorker::Call { entry: entry.into(), args })
            .and_then(|()| exchange.next())
        {
            Ok(Signal::Done(result)) => {
                seat.release(exchange.finish()?, &scope);
                return result;
            }
            Ok(_) => Error::protocol("a resident plugin's message during a call"),
            Err(error) => error,
        };
        exchange.abort();
        Err(error)
    }

    /// The handle for a template that this plugin renders. It is the first of that handle's plugins.
    pub(crate) fn nested(&self, clock: Arc<Clock>, abandoned: &Cancel) -> Result<Sandbox, Error> {
        let sandbox = &self.sandbox;
        let depth = sandbox.parent.as_ref().map_or(1, |parent| parent.depth + 1);
        if depth > sandbox.limits().render_depth {
            return Err(sandbox.limits().exceeded(Limit::RenderDepth));
        }
        // A resident plugin's clock starts anew at each entry, and would never run out.
        let clock = if self.role == Role::Resident {
            Clock::start(sandbox.limits().timeout)
        } else {
            clock
        };
        let others = sandbox.plugins.iter().filter(|other| other.id() != self.plugin.id());
        let handle = sandbox
            .with_plugins([&self.plugin].into_iter().chain(others).cloned())
            .with_cancel(abandoned);
        Ok(Sandbox {
            parent: Some(Arc::new(Parent { grants: self.grants.clone(), depth, clock })),
            ..handle
        })
    }
}

impl std::fmt::Debug for Sandbox {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Sandbox").field("registry", self.registry()).finish_non_exhaustive()
    }
}
