//! Reports as text, JSON, Markdown and annotations, and the one place that prints them. Results go
//! to stdout, progress and errors to stderr, and text from packages and registries stays text.

pub mod behaviour;
pub mod escape;
pub mod gate;
mod github;
pub mod progress;
pub mod report;
pub mod review;
mod review_rows;
mod table;
pub mod tables;
pub mod terminal;
