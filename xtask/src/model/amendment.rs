//! Changes to a command line that mend a problem.

use nodejs_semver::Version;

use super::bundle_for::BundleFor;
use super::package_id::PackageId;

/// How the command that met a problem could be run again. A refused `add` or `upgrade` writes
/// nothing, so an edit of `registry.toml` is often no cure for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Retry {
    /// The words of the hint before "run".
    pub lead: String,
    pub amendments: Vec<Amendment>,
}

/// One change to a command line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Amendment {
    /// This version of the named library, which is the app's.
    Version(String, Version),
    /// Whichever version of the named library the tool chooses.
    DefaultVersion(String),
    SandboxOnly,
    NotSandboxOnly,
    DynamicCode,
    License(String),
    /// One more specifier. With a slash at its end, it replaces the one without.
    Module(String),
    BundleFor(BundleFor),
    /// These names for `uses`, joined with commas.
    Accept(String),
    /// This release, although its provenance falls short.
    AcceptProvenance(PackageId),
}
