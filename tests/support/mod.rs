mod git;
pub mod lock;
pub mod project;
mod real_packages;
