//! One advisory against one package of one library.

use std::collections::BTreeSet;

use nodejs_semver::Version;
use serde::Serialize;

use super::fix::{Fix, FixSearch};
use super::subject::Subject;
use crate::app::ListedApp;
use crate::model::code::ProblemCode;
use crate::model::package_id::PackageId;
use crate::model::patch::LockedPatch;
use crate::model::pinned_library::PinnedLibrary;
use crate::model::problem::Problem;
use crate::model::wording::list;
use crate::npm::{Advisory, Severity};

#[derive(Serialize)]
pub struct Finding {
    pub library: String,
    pub package: PackageId,
    pub id: String,
    pub title: String,
    pub url: String,
    pub severity: Severity,
    pub vulnerable_versions: String,
    pub bundled: bool,
    /// The package whose tarball holds it, if it has none of its own.
    pub shipped_in: Option<PackageId>,
    /// Those of the package, or of its holder. No advisory knows of them.
    pub patches: Vec<LockedPatch>,
    pub app_versions: BTreeSet<Version>,
    /// `None` if the app has no version of the package.
    pub app_safe: Option<bool>,
    pub fix: Fix,
    pub waiver: Option<WaiverInForce>,
}

#[derive(Serialize)]
pub struct WaiverInForce {
    pub reason: String,
    pub expires: String,
}

impl Finding {
    pub(super) fn new(search: &FixSearch) -> Self {
        let FixSearch { apps, subject, advisory, .. } = *search;
        let Subject { library, package, shipped_in, bundled, .. } = subject;
        let Advisory { id, title, url, severity, vulnerable_versions, .. } = advisory.clone();
        let versions_in = |ListedApp { app, .. }: &ListedApp| match app.resolve(&package.name) {
            Ok(version) if package.name == library.name => vec![version],
            _ => app.locked(&package.name).iter().map(|each| each.version.clone()).collect(),
        };
        let app_versions: BTreeSet<Version> = apps.iter().flat_map(versions_in).collect();
        let app_safe = !app_versions.iter().any(|version| advisory.affects(version));
        let patched = subject.locked.packages.get(shipped_in.unwrap_or(package));
        Self {
            library: library.name.clone(),
            package: package.clone(),
            id,
            title,
            url,
            severity,
            vulnerable_versions,
            bundled: *bundled,
            shipped_in: shipped_in.cloned(),
            patches: patched.map_or(Vec::new(), |it| it.patches.clone()),
            app_safe: (!app_versions.is_empty()).then_some(app_safe),
            app_versions,
            fix: search.fix(),
            waiver: None,
        }
    }

    /// Whether the app is affected too, in words.
    pub fn app_summary(&self) -> String {
        match self.app_safe {
            Some(true) => format!("already safe ({})", list(&self.app_versions)),
            Some(false) => format!("vulnerable too ({})", list(&self.app_versions)),
            None => "has no version of it".into(),
        }
    }

    pub(super) fn problem(&self, library: &PinnedLibrary) -> Problem {
        let Self { package, id, title, url, severity, library: name, .. } = self;
        let place = match self.bundled {
            true => format!("it is in the bundle of {name}"),
            false => format!("it is fetched for {name}, but not in the bundle"),
        };
        let lines = [
            format!("{package} has the {severity} advisory {id}: {title}"),
            format!("{place}; the app: {}", self.app_summary()),
            url.clone(),
        ];
        let problem = Problem::refused(ProblemCode::Advisory, lines.join("\n").trim_end());
        let patched = (!self.patches.is_empty()).then(|| {
            format!("if {} mends it already, say so in a waiver; otherwise, ", list(&self.patches))
        });
        problem.hint(patched.unwrap_or_default() + &self.fix.hint(package)).about(library)
    }
}
