//! A person's decision that a release goes without a patch.

use crate::model::package_id::PackageId;

/// One `[[skipped-patches]]` table.
#[derive(Clone, Debug)]
pub struct SkippedPatch {
    /// The release that plugins get.
    pub package: PackageId,
    /// The patch's file, for readers.
    pub file: String,
    /// The patch that was judged. Once it is edited, a person must look again.
    pub sha256: String,
    /// The line of its `package`.
    pub line: u32,
}
