//! What an app decides once about its sandbox.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::handlers::{self, Handler};
use crate::{
    Data, Grants, HostCall, HostError, Limits, Message, Method, Plugin, Registry, Sandbox,
};

type Sink = Arc<dyn Fn(&Plugin, Message) + Send + Sync>;

/// Sets up a [`Sandbox`]. The defaults are safe: no library, no files, no network, every limit on.
#[must_use]
pub struct Builder {
    pub(crate) registry: Registry,
    pub(crate) limits: Limits,
    pub(crate) ceiling: Option<Grants>,
    pub(crate) handlers: BTreeMap<Method, Handler>,
    pub(crate) on_message: Option<Sink>,
    pub(crate) app_version: String,
    pub(crate) worker_executable: Option<PathBuf>,
    pub(crate) max_workers: usize,
    pub(crate) idle_timeout: Duration,
}

impl Sandbox {
    /// Starts from the defaults.
    pub fn builder() -> Builder {
        handlers::with_defaults(Builder {
            registry: Registry::default(),
            limits: Limits::default(),
            ceiling: None,
            handlers: BTreeMap::new(),
            on_message: None,
            app_version: String::new(),
            worker_executable: None,
            max_workers: 16,
            idle_timeout: Duration::from_secs(30),
        })
    }
}

impl Builder {
    /// The libraries that plugins may be granted.
    pub fn registry(self, registry: Registry) -> Self {
        Self { registry, ..self }
    }

    /// Replaces the default limits.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The most that any plugin gets, baseline included. Without one, a plugin gets what it declares.
    pub fn ceiling(self, ceiling: Grants) -> Self {
        Self { ceiling: Some(ceiling), ..self }
    }

    /// Answers one method of `context`. A method without a handler rejects, by name.
    ///
    /// Handlers start in the order in which the plugin called them, on a thread of the sandbox,
    /// and overlap where they await. One that blocks holds up the rest of that call's handlers,
    /// but never its deadline. Work that needs Tokio goes through its `Handle::spawn`.
    pub fn handle<F, T>(
        mut self,
        method: Method,
        handler: impl Fn(HostCall) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<T, HostError>> + Send + 'static,
        T: Into<Data>,
    {
        let handler = move |call| -> handlers::Answer {
            let answer = handler(call);
            Box::pin(async { answer.await.map(Into::into) })
        };
        self.handlers.insert(method, Box::new(handler));
        self
    }

    /// Receives console output and notices, which are dropped otherwise.
    pub fn on_message(self, sink: impl Fn(&Plugin, Message) + Send + Sync + 'static) -> Self {
        Self { on_message: Some(Arc::new(sink)), ..self }
    }

    /// The version that `context.app.getInfo()` reports.
    pub fn app_version(self, version: &str) -> Self {
        Self { app_version: version.into(), ..self }
    }

    /// For a host that is a shared library: a program whose `main` calls
    /// [`run_if_worker`](crate::run_if_worker). By default workers are the running executable.
    pub fn worker_executable(self, path: impl Into<PathBuf>) -> Self {
        Self { worker_executable: Some(path.into()), ..self }
    }

    /// How many calls run at once; more wait their turn. Default: 16.
    pub fn max_workers(self, max_workers: usize) -> Self {
        Self { max_workers, ..self }
    }

    /// How long an unused worker stays. Default: 30 s.
    pub fn idle_timeout(self, idle_timeout: Duration) -> Self {
        Self { idle_timeout, ..self }
    }

    /// Starts nothing yet: the first call into a plugin starts its worker.
    pub fn build(self) -> Sandbox {
        Sandbox::new(self)
    }
}
