//! The library behind `cargo vendored`.
#![forbid(unsafe_code)]

pub mod app;
pub mod authority;
pub mod npm;
