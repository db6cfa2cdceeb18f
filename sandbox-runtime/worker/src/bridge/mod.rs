//! The Rust side of `js/bridge.d.ts`: the worker's state outside the heap, and the privileged
//! functions through which the runtime's own JavaScript reaches it.

mod clock;
mod code_cache;
mod functions;
mod settings;

pub(crate) use self::functions::Bridge;
