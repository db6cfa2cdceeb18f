//! The shapes that real packages come in.

mod entry;
mod peers;
mod real;
mod shapes;
