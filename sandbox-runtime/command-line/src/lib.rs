//! What the `cargo-vendored` and `sandbox` programs share.
#![forbid(unsafe_code)]

pub mod escape;
pub mod tls;
