//! What `registry.toml` allows a built library to be.

use std::collections::{BTreeMap, BTreeSet};

use spdx::{Expression, Licensee, ParseMode};

use crate::lock::{self, PackageId};
use crate::manifest::{Library, Manifest};
use crate::output::{list, shell_word, size};
use crate::problem::Problem;
use crate::snapshot::Snapshot;
use crate::target::requested_range;

/// How a library's own `licenses` accepts a package that declares none.
const NO_LICENSE: &str = "NONE";

/// Every way in which a built library breaks the policy: authority, licences and size.
pub fn check(
    manifest: &Manifest,
    library: &Library,
    locked: &lock::Library,
    snapshot: &Snapshot,
) -> Vec<Problem> {
    let bundled = locked.packages.iter().filter(|(_, package)| package.bundled);
    let licenses = bundled.filter_map(|(id, package)| {
        license(manifest.licenses.as_ref()?, library, id, package.license.as_deref())
    });
    let problems =
        uses(library, snapshot).into_iter().chain(licenses).chain(cap(library, snapshot));
    problems.map(|problem| problem.about(library)).collect()
}

/// The shared peers whose pins lie outside the ranges that a library's packages ask for.
pub fn peer_ranges(
    manifest: &Manifest,
    library: &Library,
    peers: &BTreeSet<String>,
    packages: &BTreeMap<PackageId, lock::Package>,
) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (id, package) in packages {
        for (name, range) in package.peer_dependencies.iter().filter(|(n, _)| peers.contains(*n)) {
            let Some(peer) = manifest.libraries.get(name) else { continue };
            if !requested_range(range).satisfies(&peer.version) {
                let message =
                    format!("{id} needs its peer {name} at {range}, not {}", peer.version);
                let hint = format!("keep {name} in that range, or move {} with it", library.name);
                problems.push(Problem::refused("peer", message).hint(hint).about(library));
            }
        }
    }
    problems
}

fn uses(library: &Library, snapshot: &Snapshot) -> Option<Problem> {
    let beyond = snapshot.authority.beyond(&library.uses);
    (!beyond.is_empty()).then(|| {
        let Library { name, version, .. } = library;
        let message =
            format!("{name} {version} refers to {}, beyond its accepted `uses`", list(&beyond));
        let names = shell_word(&beyond.join(","));
        Problem::refused("uses", message).hint(format!(
            "once you have reviewed that, pass `--accept {names}` to `upgrade` or `regen`"
        ))
    })
}

fn license(
    allowed: &[Licensee],
    library: &Library,
    id: &PackageId,
    declared: Option<&str>,
) -> Option<Problem> {
    let spelled = declared.unwrap_or(NO_LICENSE);
    if library.licenses.iter().any(|accepted| accepted == spelled) {
        return None;
    }
    let own = library.licenses.iter().filter_map(|text| Licensee::parse(text).ok());
    let allowed: Vec<Licensee> = allowed.iter().cloned().chain(own).collect();
    // Lax parsing would guess "BSD" to be one licence in particular.
    let mode = ParseMode { allow_imprecise_license_names: false, ..ParseMode::LAX };
    let message = match declared.map(|text| Expression::parse_mode(text, mode)) {
        Some(Ok(terms)) if terms.evaluate(|req| allowed.iter().any(|ok| ok.satisfies(req))) => {
            return None;
        }
        Some(Ok(_)) => format!("{id} has the licence {spelled}, which the policy does not allow"),
        Some(Err(_)) => format!("{id} has the licence `{spelled}`, which is no SPDX expression"),
        None => format!("{id} declares no licence"),
    };
    let name = &library.name;
    Some(Problem::refused("license", message).hint(format!(
        "if its terms are acceptable, add {spelled:?} to `licenses` of {name} in registry.toml \
         (`--license` for `add`)"
    )))
}

fn cap(library: &Library, snapshot: &Snapshot) -> Option<Problem> {
    let bytes = snapshot.size.bundle;
    let cap = library.max_size.filter(|cap| bytes > *cap)?;
    let (name, found, allowed) = (&library.name, size(bytes), size(cap));
    let message =
        format!("the bundle of {name} is {found} ({bytes} bytes), above its cap of {allowed}");
    Some(Problem::refused("size", message).hint("raise `max-size`, or list fewer `modules`"))
}
