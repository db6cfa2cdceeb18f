//! End-to-end tests of the binaries.

mod commands;
mod faults;
mod libraries;
mod patches;
mod provenance;
mod review;
mod support;
