//! What a person needs to judge the registry: what an upgrade changes, how far pins can move, which
//! advisories apply, and a bill of materials.

pub mod audit;
pub mod behaviour;
pub mod diff;
pub mod notices;
pub mod sbom;
pub mod status;
