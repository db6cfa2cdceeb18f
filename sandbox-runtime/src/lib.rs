//! Runs untrusted JavaScript plugins, with the npm libraries that `cargo vendored` vetted.
//!
//! ```
//! use sandbox_runtime::{Plugin, Sandbox};
//!
//! # let folder = tempfile::tempdir()?;
//! # let folder = folder.path();
//! std::fs::write(folder.join("package.json"), "{}")?;
//! std::fs::write(
//!     folder.join("index.js"),
//!     "exports.templateTags = [{ name: 'shout', run: (context, text) => text.toUpperCase() }];",
//! )?;
//!
//! let sandbox = Sandbox::builder().build();
//! let plugin = Plugin::load(folder)?;
//! assert_eq!(sandbox.run_tag(&plugin, "shout", &["hi".into()])?, "HI");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! JavaScript runs only in worker processes, which are the app's own executable started again and
//! caught before `main`. Every call starts from a fresh state, under [`Limits`], and reaches only
//! the modules and [`Capability`]s that its manifest declares.

#![warn(missing_docs)]

#[cfg(not(unix))]
compile_error!("the sandbox's workers need a Unix system");

mod compile;
mod datum;
mod error;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
mod grants;
mod handlers;
mod host;
mod json;
mod limits;
mod natives;
mod platform;
mod plugin;
mod protocol;
mod registry;
mod resident;
mod spin;
mod template;
#[cfg(feature = "watch")]
mod watch;
mod worker;

pub use self::compile::{CompileError, ENGINE, compile};
pub use self::error::{Error, ScriptError};
pub use self::grants::{BUILTIN_MODULES, Capability, Grants, Method};
pub use self::handlers::{Data, HostCall, HostError};
pub use self::host::{
    Action, ActionKind, Builder, Cancel, Context, Exports, Level, Message, Pair, Request, Response,
    Sandbox, Tag, TestFailure, TestResult,
};
pub use self::limits::{Limit, Limits};
pub use self::plugin::{Plugin, PluginError};
pub use self::registry::{Digests, Library, Registry, RegistryError, embed_registry, find_project};
pub use self::resident::{PluginEvent, Resident};
pub use self::template::TemplateError;
#[cfg(feature = "watch")]
pub use self::watch::{WatchError, Watcher};
pub use self::worker::run_if_worker;

#[cfg(doctest)]
#[doc = include_str!("../../docs/embedding.md")]
struct EmbeddingManual;
