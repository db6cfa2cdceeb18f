//! From `NAME[@SPEC]` to the version to pin.

use std::collections::BTreeMap;

use nodejs_semver::Version;

use super::age::MinimumAge;
use crate::app::Apps;
use crate::model::integrity::Integrity;
use crate::model::package_id::PackageId;
use crate::model::problem::Problem;
use crate::model::spec::LibrarySpec;
use crate::npm::Client;
use crate::rules::{guardrail, versions};

/// The exact version asked for, or else the highest one in range that is not ahead of the app. An
/// exact version needs no network; whether it exists shows when it is fetched.
pub fn pin(
    spec: &LibrarySpec,
    sandbox_only: bool,
    apps: &Apps,
    locked_hashes: &BTreeMap<PackageId, Integrity>,
    client: &Client,
    age: &MinimumAge,
) -> Result<Version, Problem> {
    let bound = guardrail::ceiling(apps, &spec.name, sandbox_only)?;
    let ceiling = bound.as_ref().map(|it| &it.version);
    let has_known_hash = |version: &Version| {
        let id = PackageId::new(&spec.name, version);
        locked_hashes.contains_key(&id) || guardrail::app_hashes(apps, &id).next().is_some()
    };
    let version = match versions::pin_without_registry(spec, ceiling, has_known_hash) {
        Some(version) => version,
        None => match versions::pin(spec, ceiling, &*client.packument(&spec.name)?)? {
            // If all are too new, the build refuses the best.
            best if ceiling.is_none() => age.highest_pin(spec, &best)?.unwrap_or(best),
            best => best,
        },
    };
    versions::refuse_ahead(&spec.name, version, bound.as_ref())
}

/// The version that `spec` names outright, exactly or by a tag, whatever the app has.
pub fn named_version(spec: &LibrarySpec, client: &Client) -> Result<Option<Version>, Problem> {
    let Some(text) = &spec.spec else { return Ok(None) };
    match Version::parse(text) {
        Ok(exact) => Ok(Some(exact)),
        Err(_) => Ok(client.packument(&spec.name)?.dist_tags.get(text).cloned()),
    }
}
