//! End-to-end tests of the binaries.

mod app_lockfiles;
mod npm;
mod support;
