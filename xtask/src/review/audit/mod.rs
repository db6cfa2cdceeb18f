//! The registry's advisories, set against the lock, the app and the waivers.

mod finding;
mod fix;
mod subject;
#[cfg(test)]
mod tests;

use jiff::civil::Date;
use rayon::prelude::*;
use serde::Serialize;

use crate::app::Apps;
use crate::model::code::ProblemCode;
use crate::model::lock::{Lock, StoredLock};
use crate::model::manifest::{ProjectManifest, Waiver};
use crate::model::problem::{Problem, Problems};
use crate::npm::{Client, NpmError};
use crate::pipeline::MinimumAge;
use finding::{Finding, WaiverInForce};
use fix::FixSearch;
use subject::Subject;

/// What the registry knows against the locked packages.
#[derive(Serialize)]
pub struct Audit {
    /// How many releases an answer came for.
    pub packages: usize,
    /// Whether one came for every release.
    pub complete: bool,
    /// The most severe first.
    pub findings: Vec<Finding>,
    /// Findings without a waiver in force, expired waivers, and registries that gave no answer.
    #[serde(skip)]
    pub problems: Vec<Problem>,
    /// Waivers that match no finding, and bundled code that is no release.
    #[serde(skip)]
    pub warnings: Vec<Problem>,
}

impl Audit {
    /// Fails if no registry gave an answer.
    pub fn run(
        manifest: &ProjectManifest,
        stored: &StoredLock,
        apps: &Apps,
        client: &Client,
        today: Date,
    ) -> Result<Self, Problems> {
        let subjects = Subject::all(manifest, &stored.lock);
        let releases = subjects.iter().map(Subject::release).collect();
        let answers = client.advisories(&releases, manifest.audit.as_ref()).map_err(unanswered)?;
        let failures = answers.failures.into_iter().map(|error| Err::<(), _>(unanswered(error)));
        let failures = match Problems::collect(failures) {
            Err(failures) if answers.advisories.is_empty() => return Err(failures),
            outcome => outcome.err().map_or(Vec::new(), |failures| failures.0),
        };

        let age = MinimumAge::new(manifest, stored, apps, client);
        let searches = subjects.iter().flat_map(|subject| {
            let affecting = answers.advisories.get(&subject.package).into_iter().flatten();
            affecting.map(move |advisory| FixSearch { apps, client, age, subject, advisory })
        });
        let mut findings: Vec<_> = Vec::from_iter(searches).par_iter().map(Finding::new).collect();
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));

        let mut audit = Self::with_waivers(answers.advisories.len(), findings, manifest, today);
        audit.complete = subjects.iter().all(|it| answers.advisories.contains_key(&it.package));
        if !failures.is_empty() {
            // A waiver may be for a finding that the silent registry would have given.
            audit.warnings.clear();
        }
        audit.problems.extend(failures);
        audit.warnings.extend(versionless(manifest, &stored.lock));
        Ok(audit)
    }

    /// A waiver holds through the day that it names.
    fn with_waivers(
        packages: usize,
        findings: Vec<Finding>,
        manifest: &ProjectManifest,
        today: Date,
    ) -> Self {
        let mut audit =
            Self { packages, complete: true, findings, problems: Vec::new(), warnings: Vec::new() };
        manifest.waivers.iter().for_each(|waiver| audit.apply(waiver, today));
        let open = audit.findings.iter().filter(|finding| finding.waiver.is_none());
        audit.problems.extend(open.map(|each| each.problem(&manifest.libraries[&each.library])));
        audit
    }

    fn apply(&mut self, waiver: &Waiver, today: Date) {
        let Waiver { id, library, reason, expires, line } = waiver;
        let about =
            |problem: Problem| Problem { library: Some(library.clone()), ..problem.at(*line) };
        if *expires < today {
            let message = format!("the waiver of {id} for {library} expired on {expires}");
            let problem = Problem::refused(ProblemCode::WaiverExpired, message);
            self.problems.push(about(problem.hint("remove its [[waivers]] table from registry.toml, or review it and set a new date in `expires`")));
            return;
        }
        let mut used = false;
        for finding in &mut self.findings {
            if finding.library == *library && finding.id.eq_ignore_ascii_case(id) {
                finding.waiver =
                    Some(WaiverInForce { reason: reason.clone(), expires: expires.to_string() });
                used = true;
            }
        }
        if !used {
            let message = format!("the waiver of {id} for {library} is unused");
            self.warnings.push(about(
                Problem::refused(ProblemCode::WaiverUnused, message)
                    .hint("remove its [[waivers]] table from registry.toml"),
            ));
        }
    }
}

fn unanswered(error: NpmError) -> Problem {
    Problem::unable(ProblemCode::Audit, format!("could not audit: {error}")).hint(error.hint())
}

/// Advisories are about releases. Code without a version is audited as part of its holder.
fn versionless(manifest: &ProjectManifest, lock: &Lock) -> Vec<Problem> {
    let mut warnings = Vec::new();
    for library in manifest.libraries.values() {
        let shipped = lock.libraries.get(&library.name).into_iter().flat_map(|it| it.shipped());
        for (holder, package) in shipped.filter(|(_, it)| it.bundled && it.version.is_none()) {
            let message =
                format!("{holder} ships {package} with no version, so it counts as {holder}");
            let hint = format!("compare that code with the advisories of {} by hand", package.name);
            warnings.push(Problem::unable(ProblemCode::Audit, message).hint(hint).about(library));
        }
    }
    warnings
}
