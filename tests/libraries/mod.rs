//! The shapes that real packages come in.

mod entry;
mod history;
mod peers;
mod real;
mod shapes;
