//! The code of `cargo vendored`. It is a library only so that its lockfile reader can be fuzzed;
//! nothing here is a stable API.
#![forbid(unsafe_code)]
#![allow(clippy::mutable_key_type, reason = "a Version never changes its order")]

mod app;
mod commands;
mod model;
mod npm;
mod output;
mod pipeline;
mod project;
mod review;
mod rules;

pub use app::{App, Lockfile, PackageManager};
pub use commands::run;
