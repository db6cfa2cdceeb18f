pub mod project;
pub mod registry;
