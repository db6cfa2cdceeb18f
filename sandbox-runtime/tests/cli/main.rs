//! End-to-end tests of the `sandbox` binary.

mod capabilities;
mod commands;
mod context;
mod demo;
mod help;
mod hooks;
mod limits;
mod modules;
mod network;
mod registry;
mod support;
mod tags;
mod terminal;
mod time_zone;
mod watch;
