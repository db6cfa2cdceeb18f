//! Applies a patch to a package in memory, and makes one from an edited copy.

mod apply;
mod error;
mod hunks;
mod make;
mod package_json;
mod parse;
#[cfg(test)]
mod tests;

pub use apply::apply;
pub use make::make;
