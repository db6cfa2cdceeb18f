//! What is allowed, as pure functions from values to answers and problems.

pub mod guardrail;
mod license_terms;
pub mod lock;
pub mod obstacles;
pub mod peers;
pub mod policy;
pub mod versions;
