//! The library behind `cargo vendored`.
//!
//! A [`project::Project`] holds what a person decided ([`manifest`]) and what the tool found
//! ([`lock`]). [`pipeline::Pipeline`] turns those into a [`pipeline::Build`], a value in memory, which
//! the [`commands`] either compare with the files on disk or commit.
#![forbid(unsafe_code)]
#![allow(clippy::mutable_key_type, reason = "a Version never changes its order")]

pub mod app;
pub mod authority;
pub mod ci;
pub mod cli;
pub mod commands;
pub mod guardrail;
pub mod lock;
pub mod manifest;
pub mod npm;
pub mod output;
pub mod parallel;
pub mod pipeline;
pub mod policy;
pub mod problem;
pub mod project;
pub mod review;
pub mod snapshot;
pub mod target;
