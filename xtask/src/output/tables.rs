//! The table that each command prints.

use std::collections::BTreeMap;

use super::table::Table;
use crate::model::manifest::ProjectManifest;
use crate::model::wording;
use crate::pipeline::{Build, BuiltLibrary, TestCounts};
use crate::review::audit::Audit;
use crate::review::status::StatusRow;
use crate::rules::guardrail::{Comparison, DependencyComparison, Guardrail};

/// The libraries of a build that are `shown`.
pub fn build(build: &Build, shown: impl Fn(&BuiltLibrary) -> bool) -> Table {
    let mut table = Table::new(&["library", "pinned", "app", "size", "hash", "tests"]);
    for pin in &build.guardrail.libraries {
        if let Some(built) = build.libraries.get(&pin.name).filter(|built| shown(built)) {
            let locked = &build.lock.libraries[&pin.name];
            table.row([
                pin.name.clone(),
                locked.version.to_string(),
                pin.app_version().map_or(pin.status.to_string(), |app| app.to_string()),
                wording::size(built.snapshot.size.bundle),
                locked.bundle_sha256.chars().take(12).collect(),
                built.tests.map_or("not run".into(), |tests| tests.to_string()),
            ]);
        }
    }
    table
}

/// Each pin, and below it each bundled dependency.
pub fn guardrail(guardrail: &Guardrail) -> Table {
    let mut table = Table::new(&["library", "pinned", "app", "status"]);
    let mut row = |label: String, pin: &Comparison| {
        let app = or_dash(pin.app_version());
        table.row([label, pin.pinned.to_string(), app, pin.status.to_string()]);
    };
    for library in &guardrail.libraries {
        row(library.name.clone(), library);
        let own = guardrail.dependencies.iter().filter(|each| each.library == library.name);
        own.for_each(|dependency| row(label(dependency), &dependency.pin));
    }
    table
}

/// How far each pin could move, and each dependency that is not at the app's version.
pub fn status(rows: &[StatusRow]) -> Table {
    let mut table = Table::new(&["library", "pinned", "app", "newest allowed", "newest", "status"]);
    for StatusRow { pin, dependency, reach } in rows {
        let [allowed, newest] = reach.as_ref().map_or(["?".into(), "?".into()], |reach| {
            [reach.allowed.as_ref(), reach.newest.as_ref()].map(or_dash)
        });
        let name = dependency.map_or_else(|| pin.name.clone(), label);
        let (pinned, app) = (pin.pinned.to_string(), or_dash(pin.app_version()));
        table.row([name, pinned, app, allowed, newest, pin.status.to_string()]);
    }
    table
}

fn label(DependencyComparison { library, shipped_in, pin, .. }: &DependencyComparison) -> String {
    let place = shipped_in.as_ref().map(|holder| format!(" (inside {holder})"));
    format!("{library} > {}{}", pin.name, place.unwrap_or_default())
}

/// The counts of each suite that ran.
pub fn tests(manifest: &ProjectManifest, counts: &BTreeMap<String, TestCounts>) -> Table {
    let mut table = Table::new(&["library", "pinned", "tests"]);
    for (name, tests) in counts {
        table.row([name.clone(), manifest.libraries[name].version.to_string(), tests.to_string()]);
    }
    table
}

/// A row for each finding; `None` without any.
pub fn audit(audit: &Audit) -> Option<Table> {
    let header = ["library", "package", "advisory", "severity", "bundled", "app", "fix", "waived"];
    let mut table = Table::new(&header);
    for finding in &audit.findings {
        table.row([
            finding.library.clone(),
            finding.package.to_string(),
            finding.id.clone(),
            finding.severity.to_string(),
            if finding.bundled { "yes" } else { "no" }.into(),
            finding.app_summary(),
            finding.fix.summary(),
            finding.waiver.as_ref().map_or("no".into(), |w| format!("until {}", w.expires)),
        ]);
    }
    (!audit.findings.is_empty()).then_some(table)
}

fn or_dash(version: Option<impl ToString>) -> String {
    version.map_or("-".into(), |version| version.to_string())
}
