//! One module for each command.

pub mod action;
pub mod completions;
pub mod hook;
pub mod inspect;
pub mod render;
pub mod run;
pub mod watch;
