//! `min-age-days`: a release that nobody has locked must have been public for a while.

use std::collections::BTreeMap;

use jiff::Timestamp;
use nodejs_semver::Version;

use crate::app::Apps;
use crate::model::code::ProblemCode;
use crate::model::integrity::Integrity;
use crate::model::lock::StoredLock;
use crate::model::manifest::ProjectManifest;
use crate::model::package_id::PackageId;
use crate::model::pinned_library::PinnedLibrary;
use crate::model::problem::Problem;
use crate::model::spec::LibrarySpec;
use crate::npm::Client;
use crate::rules::{guardrail, versions};

/// The rule, with all that it needs to judge a release.
#[derive(Clone, Copy)]
pub struct MinimumAge<'a> {
    days: u32,
    locked_hashes: &'a BTreeMap<PackageId, Integrity>,
    apps: &'a Apps,
    client: &'a Client,
}

impl<'a> MinimumAge<'a> {
    pub fn new(
        manifest: &ProjectManifest,
        stored: &'a StoredLock,
        apps: &'a Apps,
        client: &'a Client,
    ) -> Self {
        Self { days: manifest.min_age_days, locked_hashes: &stored.hashes, apps, client }
    }

    /// The rule as it will be once every release of today is old enough.
    pub fn after_waiting(self) -> Self {
        Self { days: 0, ..self }
    }

    /// Fails if the registry dates no release of the package: no wait would help then.
    pub fn is_met(&self, id: &PackageId) -> Result<bool, Problem> {
        let days = self.days;
        if days == 0 || self.locked_hashes.contains_key(id) || guardrail::app_locks(self.apps, id) {
            return Ok(true);
        }
        let published = self.client.published(&id.name, &id.version)?;
        if published.is_none() && !self.client.has_dates(&id.name)? {
            let PackageId { name, version } = id;
            let message = format!(
                "the registry gives no publication dates for {name}, so {name} {version} is not \
                 known to be {days} days old"
            );
            return Err(Problem::refused(ProblemCode::TooNew, message).hint(
                "use a registry whose metadata has `time`, have the app lock it, or set \
                 `min-age-days = 0` under [policy] in registry.toml",
            ));
        }
        Ok(versions::is_old_enough(published, Timestamp::now(), days))
    }

    /// The refusal of a release that does not meet the rule. `context` starts its message.
    pub fn refusal(&self, context: &str, id: &PackageId) -> Problem {
        let (PackageId { name, version }, days) = (id, self.days);
        let date = match self.client.published(name, version) {
            Ok(Some(published)) => format!("it was published at {published}"),
            _ => "the registry gives no publication date for it".into(),
        };
        let message =
            format!("{context}{name} {version} is not known to be {days} days old\n{date}");
        Problem::refused(ProblemCode::TooNew, message).hint(
            "wait, have the app lock it, or lower `min-age-days` under [policy] in registry.toml",
        )
    }

    /// Holds a `sandbox-only` pin to the rule. The app vouches for any other.
    pub fn check_pin(&self, library: &PinnedLibrary) -> Result<(), Problem> {
        let id = PackageId::new(&library.name, &library.version);
        if library.sandbox_only.is_none() || self.is_met(&id).map_err(|it| it.about(library))? {
            return Ok(());
        }
        Err(self.refusal("", &id).about(library))
    }

    /// `best` if it meets the rule, or else the highest version below it that does and that `spec`
    /// admits.
    pub fn highest_pin(
        &self,
        spec: &LibrarySpec,
        best: &Version,
    ) -> Result<Option<Version>, Problem> {
        let packument = self.client.packument(&spec.name)?;
        for version in [best].into_iter().chain(versions::fallbacks(spec, best, &packument)) {
            if self.is_met(&PackageId::new(&spec.name, version))? {
                return Ok(Some(version.clone()));
            }
        }
        Ok(None)
    }
}
