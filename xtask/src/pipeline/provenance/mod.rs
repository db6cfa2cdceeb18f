//! Verifies who built each release that enters the lock, and proves what the lock records.

mod checker;
mod findings;
mod proof;

pub use checker::ProvenanceChecker;
pub use findings::{ProvenanceFindings, ProvenanceOptions};
pub use proof::prove;
