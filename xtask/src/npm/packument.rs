//! A registry's metadata about a package.
//!
//! Registries keep whatever old clients published, so a field of the wrong type counts as absent,
//! and an odd version never hides the others.

use std::collections::BTreeMap;

use jiff::Timestamp;
use nodejs_semver::Version;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::checksum::Checksum;
use super::package_json::string_map;
use crate::model::integrity::Integrity;

/// Every version of one package.
#[derive(Debug)]
pub struct Packument {
    /// Empty for a package that was unpublished.
    pub versions: BTreeMap<Version, Release>,
    /// `latest` and other tags.
    pub dist_tags: BTreeMap<String, Version>,
    /// Most registries leave these out of the abbreviated form.
    pub(super) times: BTreeMap<Version, Timestamp>,
}

/// What the registry says of one version. The tarball's own `package.json` has the last word.
#[derive(Debug, Clone)]
pub struct Release {
    /// The tarball's SHA-512, where the registry knows one.
    pub integrity: Option<Integrity>,
    /// The publisher's message, if the version is deprecated.
    pub deprecated: Option<String>,
    /// Names and ranges.
    pub dependencies: BTreeMap<String, String>,
    /// Names and ranges. For esbuild, these are its platforms' packages.
    pub optional_dependencies: BTreeMap<String, String>,
    pub(super) name: Option<String>,
    pub(super) version: Option<String>,
    pub(super) checksum: Option<Checksum>,
    pub(super) tarball: Option<TarballAddress>,
    /// The tarball's hashes as the registry's signatures spell them.
    pub(super) signed_hashes: String,
    pub(super) signatures: Vec<RegistrySignature>,
    pub(super) has_attestations: bool,
}

/// One of `dist.signatures`. A field that is missing is empty, and so fails to verify.
#[derive(Debug, Clone)]
pub(super) struct RegistrySignature {
    pub(super) key_id: String,
    /// In base64.
    pub(super) signature: String,
}

/// `dist.tarball`, kept out of `Debug` because some registries sign it.
#[derive(Clone)]
pub(super) struct TarballAddress(pub(super) String);

impl std::fmt::Debug for TarballAddress {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("..")
    }
}

#[derive(Deserialize)]
struct WirePackument<'a> {
    #[serde(borrow)]
    versions: Option<BTreeMap<String, &'a RawValue>>,
    #[serde(default, rename = "dist-tags")]
    dist_tags: Value,
    #[serde(default)]
    time: Value,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct WireRelease {
    name: Value,
    version: Value,
    dist: Value,
    deprecated: Value,
    dependencies: Value,
    optional_dependencies: Value,
}

impl Packument {
    pub(super) fn parse(json: &[u8]) -> serde_json::Result<Self> {
        let wire: WirePackument = serde_json::from_slice(json)?;
        if wire.versions.is_none() && wire.time.get("unpublished").is_none() {
            return Err(serde::de::Error::missing_field("versions"));
        }
        let mut versions = BTreeMap::new();
        for (key, json) in wire.versions.unwrap_or_default() {
            let Ok(version) = Version::parse(&key) else { continue };
            let Ok(release) = Release::parse(json.get().as_bytes()) else { continue };
            // `1.0.0beta` and `1.0.0-beta` are one version, and the proper spelling wins.
            if !versions.contains_key(&version) || key == version.to_string() {
                versions.insert(version, release);
            }
        }
        let tags = string_map(&wire.dist_tags).into_iter();
        let times = string_map(&wire.time).into_iter();
        Ok(Self {
            versions,
            dist_tags: tags.filter_map(|(tag, to)| Some((tag, to.parse().ok()?))).collect(),
            times: times
                .filter_map(|(of, at)| Some((of.parse().ok()?, at.parse().ok()?)))
                .collect(),
        })
    }
}

impl Release {
    pub(super) fn parse(json: &[u8]) -> serde_json::Result<Self> {
        let wire: WireRelease = serde_json::from_slice(json)?;
        let text =
            |value: &Value| value.as_str().filter(|text| !text.is_empty()).map(str::to_owned);
        let dist = |key| wire.dist[key].as_str().unwrap_or_default();
        let checksum = Checksum::strongest(dist("integrity"), dist("shasum"));
        let signatures = wire.dist["signatures"].as_array().into_iter().flatten();
        let signatures = signatures.map(|each| RegistrySignature {
            key_id: text(&each["keyid"]).unwrap_or_default(),
            signature: text(&each["sig"]).unwrap_or_default(),
        });
        let signed_hashes = text(&wire.dist["integrity"])
            .or_else(|| checksum.as_ref().map(Checksum::to_string))
            .unwrap_or_default();
        Ok(Self {
            integrity: checksum.as_ref().and_then(|checksum| checksum.to_string().parse().ok()),
            deprecated: text(&wire.deprecated)
                .or_else(|| (wire.deprecated == true).then(|| "deprecated".to_owned())),
            dependencies: string_map(&wire.dependencies),
            optional_dependencies: string_map(&wire.optional_dependencies),
            name: text(&wire.name),
            version: text(&wire.version),
            checksum,
            signed_hashes,
            signatures: signatures.collect(),
            has_attestations: wire.dist["attestations"].is_object(),
            tarball: text(&wire.dist["tarball"]).map(TarballAddress),
        })
    }
}
