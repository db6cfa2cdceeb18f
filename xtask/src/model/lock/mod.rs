//! `vendored/registry.lock`: every package that the tool found, and every hash.

mod content;
mod release;
mod shipped;
mod stored;

pub use content::{Lock, LockedBundler, LockedDependency, LockedLibrary, LockedPackage};
pub use release::LockedRelease;
pub use shipped::ShippedPackage;
pub use stored::StoredLock;
