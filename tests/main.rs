//! End-to-end tests of the binaries.

mod app_lockfiles;
mod commands;
mod faults;
mod libraries;
mod npm;
mod review;
mod support;
