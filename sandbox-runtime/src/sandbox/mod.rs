//! The facade that an app calls, and the values that go in and out of it.

mod background;
mod builder;
mod caller;
mod context;
mod exports;
mod facade;
mod hooks;
mod scope;
mod services;
mod suite;
mod tag_owners;

pub use self::builder::Builder;
pub use self::context::Context;
pub use self::exports::{Action, ActionKind, Exports, Tag};
pub use self::facade::Sandbox;
pub use self::hooks::{Pair, Request, Response};
pub use self::suite::{TestFailure, TestResult};
