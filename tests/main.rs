//! End-to-end tests of the binaries.

mod commands;
mod faults;
mod libraries;
mod provenance;
mod review;
mod support;
