//! `vendored/registry.lock`: every package that the tool found, and every hash.

mod content;
mod shipped;
mod stored;

pub use content::{
    Lock, LockedBundler, LockedDependency, LockedLibrary, LockedPackage, digest_of_hashes,
};
pub use shipped::ShippedPackage;
pub use stored::StoredLock;
