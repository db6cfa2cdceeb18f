//! Why the app has no version of a package, and what mends that.

use super::file::FileError;
use super::label::AppLabel;
use super::manager::PackageManager;
use super::spec::NonRegistry;

/// The app has no registry version of a package that a pin could be compared with.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{app} has no version of {name}: {reason}")]
pub struct Unresolved {
    app: AppLabel,
    name: String,
    reason: UnresolvedReason,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum UnresolvedReason {
    #[error("there is no lockfile in the app's folder or above it")]
    NoLockfile,
    #[error("it is ambiguous which of {} governs", .0.join(" and "))]
    Ambiguous(Vec<&'static str>),
    #[error("its only lockfile is npm-shrinkwrap.json, which npm 12 and later ignore")]
    IgnoredShrinkwrap,
    #[error("bun.lockb is a binary lockfile, which cannot be read")]
    BinaryLockfile,
    #[error("{file} {error}")]
    File { file: String, error: FileError },
    #[error("{0}")]
    Settings(String),
    #[error("the nearest {file} does not cover the app's folder {folder:?}")]
    NotCovered { file: &'static str, manager: PackageManager, folder: String },
    #[error("{file} is stale: {staleness}")]
    Stale { file: &'static str, manager: PackageManager, staleness: Staleness },
    #[error("{0:?} names a catalog that has no entry for it")]
    NotInCatalog(String),
    #[error("it comes from {0}, not from a registry")]
    NotFromRegistry(NonRegistry),
    #[error("that name is an alias of another package, {0:?}")]
    Alias(String),
    #[error("the lockfile does not say which of its copies is hoisted to where the app finds it")]
    HoistingUnknown,
    #[error("the app does not declare it, and pnpm's `nodeLinker` is {0:?}, which may hide it")]
    BehindLoader(String),
    #[error("it is a peer dependency that nothing installs")]
    PeerNotInstalled,
    #[error("the app does not declare it, and the locked copies are out of its reach")]
    OutOfReach,
    #[error("it is in neither package.json nor the lockfile")]
    Absent,
}

/// How the lockfile and the manifests disagree.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Staleness {
    #[error("it has no entry for {0:?}")]
    Missing(String),
    #[error("it holds {locked:?}, but the app asks for {wanted:?}")]
    Differs { locked: String, wanted: String },
    #[error("it holds a dependency that package.json no longer has")]
    Removed,
}

impl UnresolvedReason {
    pub(super) fn is_absent(&self) -> bool {
        matches!(self, UnresolvedReason::Absent | UnresolvedReason::OutOfReach)
    }

    /// For `map_err`: blames `file`.
    pub(super) fn in_file(file: impl Into<String>) -> impl FnOnce(FileError) -> UnresolvedReason {
        |error| UnresolvedReason::File { file: file.into(), error }
    }
}

impl Unresolved {
    pub(super) fn new(name: &str, reason: UnresolvedReason) -> Unresolved {
        Unresolved { app: AppLabel::default(), name: name.into(), reason }
    }

    pub(super) fn in_app(self, app: &AppLabel) -> Unresolved {
        Unresolved { app: app.clone(), ..self }
    }

    /// Whether the app surely cannot load the package, as opposed to its version being unknown.
    pub fn is_absent(&self) -> bool {
        self.reason.is_absent()
    }

    /// What mends it.
    pub fn hint(&self) -> String {
        let Self { app, name, .. } = self;
        match &self.reason {
            UnresolvedReason::NoLockfile => {
                format!("run `npm install`, or your package manager's install, in {app}, and commit the lockfile")
            }
            UnresolvedReason::Ambiguous(_) => {
                "set `packageManager`, with a version, in the package.json beside them, or delete the unused one"
                    .into()
            }
            UnresolvedReason::IgnoredShrinkwrap => "rename it to package-lock.json".into(),
            UnresolvedReason::BinaryLockfile => {
                "run `bun install --save-text-lockfile --frozen-lockfile --lockfile-only`".into()
            }
            UnresolvedReason::File { file, error } => error.hint(file),
            UnresolvedReason::Settings(_) => "correct that setting or remove it, and install".into(),
            UnresolvedReason::NotCovered { manager, .. } => format!(
                "list the app among the workspaces and run `{manager} install`, or give it a lockfile of its own"
            ),
            // pnpm 11 stopped reading overrides from package.json, and its lockfile does not show that.
            UnresolvedReason::Stale { file, manager: PackageManager::Pnpm, .. } => format!(
                "run `pnpm install` in {app}, and commit {file}; if that changes nothing, give pnpm's version in `packageManager`"
            ),
            UnresolvedReason::Stale { file, manager, .. } => {
                format!("run `{manager} install` in {app}, and commit {file}")
            }
            UnresolvedReason::NotInCatalog(_) => format!("add {name} to that catalog, and install"),
            UnresolvedReason::NotFromRegistry(_) | UnresolvedReason::Alias(_) => {
                format!("make {app} depend on a registry release of {name}")
            }
            UnresolvedReason::HoistingUnknown => format!(
                "declare {name} in {app}, at one version with the workspaces above it, and install"
            ),
            UnresolvedReason::PeerNotInstalled | UnresolvedReason::BehindLoader(_) => {
                format!("add {name} to the app's dependencies, and install")
            }
            UnresolvedReason::OutOfReach | UnresolvedReason::Absent => format!(
                "add {name} to the app; or, if only plugins need it, give it `sandbox-only = \"REASON\"` in registry.toml"
            ),
        }
    }
}
