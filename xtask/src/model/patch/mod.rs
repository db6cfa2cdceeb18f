//! Patches: the app's, the team's own, and what the lock and `registry.toml` say of them.

mod file;
mod own;
mod skipped;

pub use file::{LockedPatch, MAX_PATCH_BYTES, Patch, PatchDialect, PatchOwner};
pub use own::OwnPatches;
pub use skipped::SkippedPatch;
