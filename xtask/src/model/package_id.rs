//! `name@version`.

use std::fmt;

use nodejs_semver::Version;
use serde::{Deserialize, Serialize};

use super::names;
use super::spec::split_name;

/// One release of one package.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct PackageId {
    /// Its name on the registry, whatever it is imported as.
    pub name: String,
    /// Its version.
    pub version: Version,
}

impl PackageId {
    /// That release of that package.
    pub fn new(name: &str, version: &Version) -> Self {
        Self { name: name.to_owned(), version: version.clone() }
    }
}

impl fmt::Display for PackageId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{}", self.name, self.version)
    }
}

impl TryFrom<String> for PackageId {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (name, version) = split_name(&text);
        match version.map(Version::parse) {
            Some(Ok(version)) if names::is_package(name) => Ok(Self::new(name, &version)),
            _ => Err(format!("`{text}` is not name@version")),
        }
    }
}

impl From<PackageId> for String {
    fn from(id: PackageId) -> Self {
        id.to_string()
    }
}
