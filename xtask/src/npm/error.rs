//! What the client's callers can be told.

use std::io;
use std::path::PathBuf;

use nodejs_semver::Version;
use url::Url;

use super::archive::ArchiveError;
use super::config_error::{ConfigError, unset_hint};
use super::request_error::{RequestError, RequestFault};
use crate::model::code::ProblemCode;
use crate::model::problem::{Problem, RAISE_LIMITS, is_out_of_handles};

/// The result of a call to the client.
pub type Result<T, E = NpmError> = std::result::Result<T, E>;

/// Why the client failed. No variant holds a credential: a registry is named by its origin alone,
/// because some carry a token in their path.
#[derive(Debug, thiserror::Error)]
pub enum NpmError {
    /// The text cannot name an npm package.
    #[error("{0:?} is not a valid npm package name")]
    InvalidName(String),
    /// The registry has no package of that name.
    #[error("package `{name}` was not found in the registry at {registry}")]
    UnknownPackage { name: String, registry: String, unset_variable: Option<String> },
    /// The package exists, and that version does not.
    #[error("`{name}` has no version {version} in the registry")]
    UnknownVersion { name: String, version: Version, latest: Option<Version> },
    /// No usable answer came, after every retry.
    #[error("the registry is unreachable: {0}")]
    Unreachable(RequestError),
    /// The registry answered, and did not give what was asked.
    #[error("the registry's answer is unusable: {0}")]
    BadAnswer(RequestError),
    /// Only the network has what was asked for.
    #[error("{what} is not in the cache at {}, and the network is off (--offline)", cache.display())]
    Offline { what: String, cache: PathBuf },
    /// Advisories are never answered from a cache.
    #[error("advisories cannot be asked for while the network is off (--offline)")]
    OfflineAudit,
    /// A registry has no advisory for releases that are known to be vulnerable.
    #[error("{registry} knows no advisory even for releases that are known to be vulnerable")]
    NoAdvisories { registry: String },
    /// A cached tarball does not match its hash, and cannot be fetched again.
    #[error("the cached tarball of {package} is damaged: {}", path.display())]
    DamagedCache { package: String, path: PathBuf },
    /// A download does not match the lock's hash (`locked`), or else the registry's own.
    #[error(
        "integrity check failed for {package}: {} {expected}, but the download is {actual}",
        if *locked { "the lock has" } else { "the registry states" }
    )]
    IntegrityMismatch { package: String, expected: String, actual: String, locked: bool },
    /// The registry's metadata gives nothing to check a download against.
    #[error("the registry states no checksum for {package}")]
    NoChecksum { package: String },
    /// What came under a name and version calls itself something else.
    #[error("asked for {package}, but {witness} says that it is {found:?}")]
    WrongPackage { package: String, witness: &'static str, found: String },
    /// The registry that would be asked cannot be shown to be the app's.
    #[error(
        "the app gets `{name}` from {}, and nothing shows that {ours} has the same package",
        theirs.as_deref().unwrap_or("a registry that its lockfile does not name").escape_debug()
    )]
    OtherOrigin { name: String, theirs: Option<String>, ours: String },
    /// The app's lockfile shows a route for the package's scope, and no setting here has one.
    #[error(
        "could not check `{name}`: the app gets its scope from {}, and no setting here routes it",
        server.escape_debug()
    )]
    MissingRoute { name: String, server: String },
    /// The registry that a locked package is routed to has other bytes, or lacks the version.
    #[error("the app's registry, {registry}, does not serve the locked {package}")]
    NotServed { package: String, registry: String },
    /// Several apps get one name from different registries, which do not agree on a release.
    #[error(
        "the apps do not all get the same {package}: {registry}, which the app in {} uses, has \
         other bytes or lacks it",
        app.display()
    )]
    AppsDiffer { package: String, app: PathBuf, registry: String },
    /// A tarball does not have the hash that the app's lockfile records.
    #[error("the app locks {package} with a different integrity hash, {theirs}")]
    NotTheApps { package: String, theirs: String },
    /// A verified tarball cannot be unpacked safely.
    #[error("the tarball of {package} is refused: {reason}")]
    Archive { package: String, reason: ArchiveError },
    /// npm's configuration is unreadable or wrong.
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// The cache cannot be read or written.
    #[error("cannot use the cache at {}: {cause}", path.display())]
    Cache { path: PathBuf, cause: io::Error },
}

impl NpmError {
    /// The failure of a request for `what` at `url`.
    pub(super) fn request(fault: RequestFault, url: &Url, what: &str) -> Self {
        let origin = url.origin().ascii_serialization();
        let error = RequestError { origin, what: what.to_owned(), fault };
        if error.fault.is_outage() { Self::Unreachable(error) } else { Self::BadAnswer(error) }
    }

    pub(super) fn other_origin(name: &str, theirs: Option<&str>, ours: &Url) -> Self {
        let (theirs, ours) = (theirs.map(Into::into), ours.origin().ascii_serialization());
        Self::OtherOrigin { name: name.into(), theirs, ours }
    }

    /// The cure.
    pub fn hint(&self) -> String {
        match self {
            Self::InvalidName(_) => "a name looks like `uuid` or `@scope/name`".into(),
            Self::UnknownPackage { unset_variable: Some(variable), .. } => unset_hint(variable),
            Self::UnknownPackage { .. } => {
                "check the spelling; a private package needs its registry and token in .npmrc"
                    .into()
            }
            Self::UnknownVersion { latest: Some(latest), .. } => {
                format!("name a version that the registry has: the latest is {latest}")
            }
            Self::UnknownVersion { name, .. } => {
                format!("name one that `npm view {name} versions` lists")
            }
            Self::Unreachable(error) | Self::BadAnswer(error) => error.hint(),
            Self::Offline { .. } => "run the command once without --offline".into(),
            Self::OfflineAudit => "run the command without --offline".into(),
            Self::NoAdvisories { .. } => {
                "name a registry that serves advisories, and the `names` that it may be sent, \
                 under [audit] in registry.toml"
                    .into()
            }
            Self::DamagedCache { .. } => {
                "run the command without --offline to fetch it again, or restore the file".into()
            }
            Self::IntegrityMismatch { locked: true, .. } => {
                "either the lock was edited or the registry now serves other bytes; \
                 read `git log -p vendored/registry.lock` before trusting either"
                    .into()
            }
            Self::IntegrityMismatch { .. } => {
                "try again; if it persists, the registry or a proxy is altering the package".into()
            }
            Self::NoChecksum { .. } => {
                "use a registry whose metadata has `dist.integrity` or `dist.shasum`".into()
            }
            Self::WrongPackage { .. } | Self::Archive { .. } => {
                "choose another version, and tell the package's publisher".into()
            }
            Self::OtherOrigin { .. } | Self::NotTheApps { .. } => {
                "route the package to the app's registry in the package manager's settings; if it \
                 is routed rightly, install the app again and review its lockfile"
                    .into()
            }
            Self::MissingRoute { .. } => {
                "give the scope its registry, as `@scope:registry` does in .npmrc; until then, \
                 no registry is told the name"
                    .into()
            }
            Self::NotServed { .. } => {
                "the lock may hold a stranger's package of that name: delete the library's table \
                 from registry.toml, run `cargo vendored regen --update-engine`, and `add` it again"
                    .into()
            }
            Self::AppsDiffer { .. } => {
                "route the package to one registry in every app's settings, or give each app a \
                 registry.toml of its own"
                    .into()
            }
            Self::Config(error) => error.hint(),
            Self::Cache { cause, .. } if cause.kind() == io::ErrorKind::StorageFull => {
                "free some disk space and run the command again".into()
            }
            Self::Cache { cause, .. } if is_out_of_handles(cause) => RAISE_LIMITS.into(),
            Self::Cache { .. } => {
                "make that folder writable, or choose another with CARGO_VENDORED_CACHE".into()
            }
        }
    }

    /// True where the answer is a definite no (exit 1), false where it is unknown (exit 2).
    pub fn is_refusal(&self) -> bool {
        matches!(
            self,
            Self::UnknownPackage { .. }
                | Self::UnknownVersion { .. }
                | Self::IntegrityMismatch { .. }
                | Self::NoChecksum { .. }
                | Self::WrongPackage { .. }
                | Self::OtherOrigin { .. }
                | Self::NotTheApps { .. }
                | Self::NotServed { .. }
                | Self::AppsDiffer { .. }
                | Self::Archive { .. }
        )
    }
}

impl From<NpmError> for Problem {
    fn from(error: NpmError) -> Self {
        let code = match error {
            NpmError::UnknownPackage { .. } | NpmError::UnknownVersion { .. } => {
                ProblemCode::NotFound
            }
            NpmError::IntegrityMismatch { .. } => ProblemCode::Integrity,
            NpmError::NotTheApps { .. }
            | NpmError::NotServed { .. }
            | NpmError::AppsDiffer { .. } => ProblemCode::HashClash,
            _ => ProblemCode::Registry,
        };
        let problem = Self::unable(code, &error).hint(error.hint());
        let problem = match &error {
            NpmError::UnknownVersion { name, .. } => problem.or_any_version_of(name),
            _ => problem,
        };
        Self { refused: error.is_refusal(), ..problem }
    }
}
