//! The registry's advisories, set against the lock, the app and the waivers.

mod finding;
mod fix;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use nodejs_semver::Version;
use rayon::prelude::*;
use serde::Serialize;

use crate::app::App;
use crate::model::code::ProblemCode;
use crate::model::lock::Lock;
use crate::model::manifest::{ProjectManifest, Waiver};
use crate::model::problem::Problem;
use crate::npm::Client;
use finding::{Finding, WaiverInForce};
use fix::FixSearch;

/// What the registry knows against the locked packages.
#[derive(Serialize)]
pub struct Audit {
    /// How many releases it was asked about.
    pub packages: usize,
    /// The most severe first.
    pub findings: Vec<Finding>,
    /// Findings without a waiver in force, and expired waivers.
    #[serde(skip)]
    pub problems: Vec<Problem>,
    /// Waivers that match no finding.
    #[serde(skip)]
    pub warnings: Vec<Problem>,
}

impl Audit {
    /// Fails if the registry could not be asked.
    pub fn run(
        manifest: &ProjectManifest,
        lock: &Lock,
        app: &App,
        client: &Client,
        today: Date,
    ) -> Result<Self, Problem> {
        let locked = || {
            let libraries = manifest.libraries.values();
            let trees = libraries.filter_map(|each| Some((each, lock.libraries.get(&each.name)?)));
            trees.flat_map(|(each, tree)| tree.packages.keys().map(move |id| (each, tree, id)))
        };
        let mut question = BTreeMap::<String, BTreeSet<Version>>::new();
        for (_, _, id) in locked() {
            question.entry(id.name.clone()).or_default().insert(id.version.clone());
        }
        let advisories = client.advisories(&question).map_err(|error| {
            Problem::unable(ProblemCode::Audit, format!("could not audit: {error}"))
                .maybe_hint(error.hint())
        })?;
        let searches = locked().flat_map(|(library, locked, package)| {
            let known = advisories.get(&package.name).into_iter().flatten();
            let affecting = known.filter(|advisory| advisory.affects(&package.version));
            affecting.map(move |advisory| FixSearch {
                app,
                client,
                library,
                locked,
                package,
                advisory,
            })
        });
        let mut findings: Vec<_> = Vec::from_iter(searches).par_iter().map(Finding::new).collect();
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));

        let packages = question.values().map(BTreeSet::len).sum();
        Ok(Self::with_waivers(packages, findings, manifest, today))
    }

    /// A waiver holds through the day that it names.
    fn with_waivers(
        packages: usize,
        findings: Vec<Finding>,
        manifest: &ProjectManifest,
        today: Date,
    ) -> Self {
        let mut audit = Self { packages, findings, problems: Vec::new(), warnings: Vec::new() };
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
            self.problems.push(about(problem.hint("remove it, or review it and set a new date")));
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
                Problem::refused(ProblemCode::WaiverUnused, message).hint("remove it"),
            ));
        }
    }
}
