//! The registry's advisories, set against the lock, the app and the waivers.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use nodejs_semver::Version;
use serde::Serialize;

use super::mend::{Fix, Search};
use crate::app::App;
use crate::lock::{Lock, PackageId};
use crate::manifest::{Library, Manifest, Waiver};
use crate::npm::{Advisory, Client, Severity};
use crate::output::{list, table::Table};
use crate::parallel;
use crate::problem::Problem;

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

/// One advisory against one package of one library.
#[derive(Serialize)]
pub struct Finding {
    library: String,
    package: PackageId,
    id: String,
    title: String,
    url: String,
    severity: Severity,
    vulnerable_versions: String,
    bundled: bool,
    app_versions: BTreeSet<Version>,
    /// `None` if the app has no version of the package.
    app_safe: Option<bool>,
    fix: Fix,
    waiver: Option<Waived>,
}

#[derive(Serialize)]
struct Waived {
    reason: String,
    expires: String,
}

impl Audit {
    /// Fails if the registry could not be asked. A waiver holds through the day that it names.
    pub fn run(
        manifest: &Manifest,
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
            Problem::unable("audit", format!("could not audit: {error}")).maybe_hint(error.hint())
        })?;
        let searches = locked().flat_map(|(library, locked, package)| {
            let known = advisories.get(&package.name).into_iter().flatten();
            let affecting = known.filter(|advisory| advisory.affects(&package.version));
            affecting.map(move |advisory| Search {
                app,
                client,
                library,
                locked,
                package,
                advisory,
            })
        });
        let mut findings = parallel::map(searches, |search| Finding::new(&search));
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));

        let packages = question.values().map(BTreeSet::len).sum();
        let mut audit = Self { packages, findings, problems: Vec::new(), warnings: Vec::new() };
        manifest.waivers.iter().for_each(|waiver| audit.apply(waiver, today));
        let open = audit.findings.iter().filter(|finding| finding.waiver.is_none());
        audit.problems.extend(open.map(|each| each.problem(&manifest.libraries[&each.library])));
        Ok(audit)
    }

    fn apply(&mut self, waiver: &Waiver, today: Date) {
        let Waiver { id, library, reason, expires, line } = waiver;
        let about =
            |problem: Problem| Problem { library: Some(library.clone()), ..problem.at(*line) };
        if *expires < today {
            let message = format!("the waiver of {id} for {library} expired on {expires}");
            let problem = Problem::refused("waiver-expired", message);
            self.problems.push(about(problem.hint("remove it, or review it and set a new date")));
            return;
        }
        let mut used = false;
        for finding in &mut self.findings {
            if finding.library == *library && finding.id.eq_ignore_ascii_case(id) {
                finding.waiver =
                    Some(Waived { reason: reason.clone(), expires: expires.to_string() });
                used = true;
            }
        }
        if !used {
            let message = format!("the waiver of {id} for {library} is unused");
            self.warnings.push(about(Problem::refused("waiver-unused", message).hint("remove it")));
        }
    }

    /// A row for each finding; `None` without any.
    pub fn table(&self) -> Option<Table> {
        let header =
            ["library", "package", "advisory", "severity", "bundled", "app", "fix", "waived"];
        let mut table = Table::new(&header);
        for finding in &self.findings {
            table.row([
                finding.library.clone(),
                finding.package.to_string(),
                finding.id.clone(),
                finding.severity.to_string(),
                if finding.bundled { "yes" } else { "no" }.into(),
                finding.app(),
                finding.fix.summary(),
                finding.waiver.as_ref().map_or("no".into(), |w| format!("until {}", w.expires)),
            ]);
        }
        (!self.findings.is_empty()).then_some(table)
    }
}

impl Finding {
    fn new(search: &Search) -> Self {
        let Search { app, library, locked, package, advisory, .. } = *search;
        let Advisory { id, title, url, severity, vulnerable_versions, .. } = advisory.clone();
        let app_versions: BTreeSet<Version> = match app.resolve(&package.name) {
            Ok(version) if package.name == library.name => [version].into(),
            _ => app.locked(&package.name).iter().map(|each| each.version.clone()).collect(),
        };
        let app_safe = !app_versions.iter().any(|version| advisory.affects(version));
        Self {
            library: library.name.clone(),
            package: package.clone(),
            id,
            title,
            url,
            severity,
            vulnerable_versions,
            bundled: locked.packages[package].bundled,
            app_safe: (!app_versions.is_empty()).then_some(app_safe),
            app_versions,
            fix: search.fix(),
            waiver: None,
        }
    }

    fn app(&self) -> String {
        match self.app_safe {
            Some(true) => format!("already safe ({})", list(&self.app_versions)),
            Some(false) => format!("vulnerable too ({})", list(&self.app_versions)),
            None => "has no version of it".into(),
        }
    }

    fn problem(&self, library: &Library) -> Problem {
        let Self { package, id, title, url, severity, library: name, .. } = self;
        let place = match self.bundled {
            true => format!("it is in the bundle of {name}"),
            false => format!("it is fetched for {name}, but not in the bundle"),
        };
        let lines = [
            format!("{package} has the {severity} advisory {id}: {title}"),
            format!("{place}; the app: {}", self.app()),
            url.clone(),
        ];
        let problem = Problem::refused("advisory", lines.join("\n").trim_end());
        problem.hint(self.fix.hint(&package.name)).about(library)
    }
}
