//! Makes calls: joins a sandbox's services with a call's scope, and hands each part what it needs.

use std::collections::BTreeSet;
use std::io;
use std::sync::Arc;

use sandbox_protocol::{Datum, Entry, Limit, Limits, json};
use serde::de::DeserializeOwned;

use super::exports::{ActionKind, Exports};
use super::scope::{CallScope, OuterCall};
use super::services::SandboxServices;
use super::tag_owners::DiscoveryFailure;
use crate::capabilities::Handlers;
use crate::error::Error;
use crate::plugin::Plugin;
use crate::pool::{
    Answerer, Cancel, Deadline, DeadlineClock, Exchange, IncomingCall, WorkerLease, WorkerSpec,
};
use crate::resident::ResidentHost;
use crate::template::{self, TagFailure, TagRunner};

#[derive(Clone)]
pub(super) struct Caller {
    pub(super) services: Arc<SandboxServices>,
    pub(super) scope: CallScope,
}

/// Whose clock a plugin's `context.util.render` runs on.
#[derive(Clone, Copy)]
enum RenderClock {
    OfTheCall,
    /// A resident plugin's clock starts anew at each entry, and would never run out.
    ItsOwn,
}

impl Caller {
    /// Runs one entry in a fresh state.
    pub(super) fn call(&self, plugin: &Plugin, entry: Entry) -> Result<Datum, Error> {
        let deadline = self.scope.deadline(self.limits().timeout);
        let lease = self.lease(self.spec(plugin), &deadline)?;
        lease.call(entry, self.answerer(RenderClock::OfTheCall), deadline)
    }

    pub(super) fn call_for_json<T: DeserializeOwned>(
        &self,
        plugin: &Plugin,
        entry: Entry,
    ) -> Result<T, Error> {
        from_json(self.call(plugin, entry)?)
    }

    pub(super) fn run_tag(
        &self,
        plugin: &Plugin,
        tag: &str,
        args: Vec<Datum>,
    ) -> Result<String, Error> {
        let entry = Entry::Tag { context: self.context(), name: tag.into(), args };
        into_text(self.call(plugin, entry)?)
    }

    pub(super) fn render(&self, template: &str) -> Result<String, Error> {
        template::render(template, &self.scope.context.plain.variables, self.limits(), self)
    }

    pub(super) fn discover(&self, plugin: &Plugin) -> Result<Exports, Error> {
        let deadline = self.scope.deadline(self.limits().timeout);
        discover(self.lease(self.own_spec(plugin), &deadline)?, deadline)
    }

    /// The clock starts anew once there is a worker, so that queueing cannot mark a plugin as broken.
    fn discover_tags(&self, plugin: &Plugin) -> Result<BTreeSet<String>, DiscoveryFailure> {
        let attempt = || {
            let mut deadline = self.scope.deadline(self.limits().timeout);
            let lease = self.lease(self.own_spec(plugin), &deadline);
            let lease = lease.map_err(DiscoveryFailure::NotAsked)?;
            deadline.clock = DeadlineClock::start(self.limits().timeout);
            if self.scope.outer.is_some() {
                // The outer call times out first, and nobody would ever learn that a plugin hangs.
                deadline.cancels.clear();
            }
            discover(lease, deadline).map_err(|error| match error {
                Error::Cancelled | Error::Spawn(_) => DiscoveryFailure::NotAsked(error),
                _ => DiscoveryFailure::Broken(error),
            })
        };
        let exports = match attempt() {
            // Something else may have killed the worker.
            Err(DiscoveryFailure::Broken(Error::Crashed(_))) => attempt(),
            outcome => outcome,
        };
        Ok(exports?.tags.into_iter().map(|tag| tag.name).collect())
    }

    /// The same without the scope's cancel tokens, for residents, which outlive any one call.
    pub(super) fn resident_host(&self) -> Arc<dyn ResidentHost> {
        let scope = CallScope { cancels: Vec::new(), ..self.scope.clone() };
        Arc::new(Self { services: self.services.clone(), scope })
    }

    fn lease(&self, spec: WorkerSpec, deadline: &Deadline) -> Result<WorkerLease<'_>, Error> {
        self.check_thread()?;
        self.services.pool.lease(Arc::new(spec), deadline, self.scope.outer.is_some())
    }

    fn check_thread(&self) -> Result<(), Error> {
        let failure = |error: &Arc<io::Error>| io::Error::new(error.kind(), error.clone());
        self.scope.no_thread.as_ref().map_or(Ok(()), |error| Err(Error::Spawn(failure(error))))
    }

    /// A nested tag gets only the grants that both plugins hold.
    fn spec(&self, plugin: &Plugin) -> WorkerSpec {
        let mut spec = self.own_spec(plugin);
        if let Some(outer) = &self.scope.outer {
            spec.grants.retain_shared(&outer.grants);
        }
        spec
    }

    /// Discovery cannot call the host, and what it finds must not depend on who asked.
    fn own_spec(&self, plugin: &Plugin) -> WorkerSpec {
        let (settings, grants) = (self.services.settings.clone(), self.services.grants(plugin));
        WorkerSpec { settings, plugin: plugin.clone(), grants }
    }

    fn answerer(&self, render_clock: RenderClock) -> Answerer {
        let caller = Arc::new(self.clone());
        Arc::new(move |call: IncomingCall| {
            let (outer, spec) = (caller.clone(), call.spec.clone());
            let (clock, abandoned) = (call.clock.clone(), call.abandoned.clone());
            let render = move |template: &str| {
                let clock = match render_clock {
                    RenderClock::OfTheCall => clock.clone(),
                    RenderClock::ItsOwn => DeadlineClock::start(outer.limits().timeout),
                };
                outer.nested(&spec, clock, abandoned.clone())?.render(template)
            };
            caller.services.handlers.answer(call, Box::new(render))
        })
    }

    /// The caller for a template that a plugin renders.
    fn nested(
        &self,
        WorkerSpec { plugin, grants, .. }: &WorkerSpec,
        clock: Arc<DeadlineClock>,
        outer_ended: Cancel,
    ) -> Result<Self, Error> {
        let outer = OuterCall { grants: grants.clone(), depth: self.scope.depth() + 1, clock };
        if outer.depth > self.limits().render_depth {
            return Err(Error::exceeded(Limit::RenderDepth, self.limits()));
        }
        let scope = self.scope.nested(plugin, outer, outer_ended);
        Ok(Self { services: self.services.clone(), scope })
    }
}

impl TagRunner for Caller {
    fn run(&self, tag: &str, args: Vec<Datum>) -> Result<String, TagFailure> {
        let (owners, plugins) = (&self.services.tag_owners, &self.scope.plugins);
        let discover = |plugin: &Plugin| self.discover_tags(plugin);
        // A plugin that renders a template can always use its own tags.
        let renderer = plugins.first().filter(|_| self.scope.outer.is_some());
        let owner = match renderer.map(|plugin| (plugin, owners.has_tag(plugin, tag, &discover))) {
            Some((plugin, Ok(true))) => plugin,
            Some((_, Err(DiscoveryFailure::Broken(error) | DiscoveryFailure::NotAsked(error)))) => {
                return Err(TagFailure::Call(error));
            }
            Some((_, Ok(false))) | None => owners.find(tag, plugins, &discover)?,
        };
        self.run_tag(owner, tag, args).map_err(TagFailure::Call)
    }
}

impl ResidentHost for Caller {
    fn limits(&self) -> &Limits {
        &self.services.settings.limits
    }

    fn context(&self) -> Datum {
        self.scope.context.json.clone()
    }

    fn start_worker(&self, plugin: &Plugin, cancels: Vec<Cancel>) -> Result<Exchange, Error> {
        self.check_thread()?;
        let deadline = Deadline { clock: DeadlineClock::start(self.limits().timeout), cancels };
        let answerer = self.answerer(RenderClock::ItsOwn);
        Exchange::with_new_worker(Arc::new(self.spec(plugin)), answerer, deadline)
    }
}

fn discover(lease: WorkerLease<'_>, deadline: Deadline) -> Result<Exports, Error> {
    let entry = Entry::Discover { action_kinds: Datum::json(&ActionKind::ALL) };
    from_json(lease.call(entry, Arc::new(Handlers::refuse), deadline)?)
}

fn from_json<T: DeserializeOwned>(result: Datum) -> Result<T, Error> {
    json::parse(&into_text(result)?).map_err(Error::Protocol)
}

fn into_text(result: Datum) -> Result<String, Error> {
    match result {
        Datum::Text(text) => Ok(text),
        _ => Err(Error::protocol("a result that is not text")),
    }
}
