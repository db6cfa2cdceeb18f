//! The table that each command prints.

use std::collections::BTreeMap;

use nodejs_semver::Version;

use super::table::Table;
use crate::model::manifest::ProjectManifest;
use crate::model::wording;
use crate::npm::Packument;
use crate::pipeline::{Build, BuiltLibrary, TestCounts};
use crate::review::audit::Audit;
use crate::rules::guardrail::{Comparison, Guardrail, PinStatus};
use crate::rules::versions;

/// The libraries of a build that are `shown`.
pub fn build(build: &Build, shown: impl Fn(&BuiltLibrary) -> bool) -> Table {
    let mut table = Table::new(&["library", "pinned", "app", "size", "hash", "tests"]);
    for pin in &build.guardrail.libraries {
        if let Some(built) = build.libraries.get(&pin.name).filter(|built| shown(built)) {
            let locked = &build.lock.libraries[&pin.name];
            table.row([
                pin.name.clone(),
                locked.version.to_string(),
                pin.app.as_ref().map_or(pin.status.to_string(), ToString::to_string),
                wording::size(built.snapshot.size.bundle),
                locked.bundle_sha256.chars().take(12).collect(),
                built.tests.map_or("not run".into(), |tests| tests.to_string()),
            ]);
        }
    }
    table
}

/// Each pin, and below it each dependency that the app bounds.
pub fn guardrail(guardrail: &Guardrail) -> Table {
    let mut table = Table::new(&["library", "pinned", "app", "status"]);
    let mut row = |label: String, pin: &Comparison| {
        let app = or_dash(pin.app.as_ref());
        table.row([label, pin.pinned.to_string(), app, pin.status.to_string()]);
    };
    for library in &guardrail.libraries {
        row(library.name.clone(), library);
        let own = guardrail.dependencies.iter().filter(|each| each.library == library.name);
        for dependency in own.filter(|each| each.pin.status != PinStatus::Unbounded) {
            row(format!("{} > {}", library.name, dependency.pin.name), &dependency.pin);
        }
    }
    table
}

/// How far each pin could move. A library comes without its versions if the registry did not
/// answer.
pub fn status<'a>(
    libraries: impl Iterator<Item = (&'a Comparison, Option<&'a Packument>)>,
) -> Table {
    let mut table = Table::new(&["library", "pinned", "app", "newest allowed", "newest", "status"]);
    for (pin, packument) in libraries {
        let [allowed, newest] = packument.map_or(["?".into(), "?".into()], |packument| {
            [versions::highest_pin(pin, packument), versions::newest(packument)].map(or_dash)
        });
        let (pinned, app) = (pin.pinned.to_string(), or_dash(pin.app.as_ref()));
        table.row([pin.name.clone(), pinned, app, allowed, newest, pin.status.to_string()]);
    }
    table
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

fn or_dash(version: Option<&Version>) -> String {
    version.map_or("-".into(), ToString::to_string)
}
