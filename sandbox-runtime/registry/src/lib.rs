//! `registry.bin`: the bytecode of every vendored library, and the lock's digests of it.
//!
//! This crate has no engine, so a build script can embed a registry without compiling one:
//!
//! ```no_run
//! // In build.rs, with `registry.toml` in the parent folder.
//! sandbox_registry::embed_registry("..");
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod embed;
mod engine;
mod error;
mod format;
mod library;
mod lock;
mod locked_file;
mod project;
mod registry;

pub use self::embed::embed_registry;
pub use self::engine::ENGINE;
pub use self::error::RegistryError;
pub use self::library::{Library, LibraryOutline};
pub use self::project::find_project;
pub use self::registry::Registry;
