//! What the app's lockfile says of a registry release.

use nodejs_semver::Version;

/// Put before a hash that is of a tarball's uncompressed tar, as pnpm can record it.
pub const OF_TAR: &str = "tar-";

/// A registry release that a lockfile holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AppRelease {
    /// The release's version; for a patched package, that of its base.
    pub version: Version,
    /// Each hash of its tarball that the lockfile records, in SRI form, perhaps after [`OF_TAR`].
    /// Yarn berry records none.
    pub integrity: Vec<String>,
    /// Where its copies came from, as far as the lockfile says.
    pub origins: Vec<ReleaseOrigin>,
}

/// Where the app got a release.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ReleaseOrigin {
    /// A scheme, a host and perhaps a port.
    Server(String),
    /// The registry that pnpm's settings give this prefix.
    Named(String),
}

impl AppRelease {
    /// The servers among its origins.
    pub fn servers(&self) -> impl Iterator<Item = &str> {
        self.origins.iter().filter_map(|origin| match origin {
            ReleaseOrigin::Server(server) => Some(server.as_str()),
            ReleaseOrigin::Named(_) => None,
        })
    }
}

impl ReleaseOrigin {
    /// The server of an HTTP address. The rest is dropped, because it may hold a token.
    pub fn of(address: &str) -> Option<Self> {
        let (scheme, rest) = address.split_once("://")?;
        let host = rest.split(['/', '?', '#']).next()?.rsplit('@').next()?;
        matches!(scheme, "http" | "https").then(|| Self::Server([scheme, "://", host].concat()))
    }
}
