//! The rule: what plugins get may lag what the app resolves, and never lead it. Several apps
//! each hold it by themselves, so the lowest bound counts.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::fmt;

use nodejs_semver::Version;
use serde::Serialize;

use crate::app::{App, AppLabel, AppVersion, Apps, ListedApp, Unresolved};
use crate::model::amendment::Amendment;
use crate::model::code::ProblemCode;
use crate::model::lock::{Lock, LockedLibrary, LockedPackage};
use crate::model::manifest::ProjectManifest;
use crate::model::package_id::PackageId;
use crate::model::pinned_library::PinnedLibrary;
use crate::model::problem::Problem;
use crate::model::spec::{DependencyRange, DependencySpec};
use crate::model::wording::shell_word;

/// Every pin and bundled dependency, beside the app's version.
#[derive(Default, Serialize)]
pub struct Guardrail {
    /// One for each library.
    pub libraries: Vec<Comparison>,
    /// One for each bundled dependency of each library, and each bound that the app puts on it.
    pub dependencies: Vec<DependencyComparison>,
    /// Every violation, with the command that mends it.
    #[serde(skip)]
    pub problems: Vec<Problem>,
}

/// A version of ours beside the app's.
#[derive(PartialEq, Serialize)]
pub struct Comparison {
    /// The package's name.
    pub name: String,
    /// Ours.
    pub pinned: Version,
    /// The app's; of several apps, the lowest.
    pub app: Option<Version>,
    /// Which of several apps has that version.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub app_path: Option<String>,
    /// How they compare.
    pub status: PinStatus,
}

/// A bundled dependency beside the highest version that the app locks in the range asked for.
#[derive(PartialEq, Serialize)]
pub struct DependencyComparison {
    /// The library whose bundle holds it.
    pub library: String,
    /// The package whose tarball holds it, if it has none of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shipped_in: Option<PackageId>,
    /// Whether `upgrade` can take it to the app's version.
    #[serde(skip)]
    pub can_follow: bool,
    /// The comparison.
    #[serde(flatten)]
    pub pin: Comparison,
}

/// How a version of ours compares with the app's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PinStatus {
    /// The same.
    Equal,
    /// Ours is older.
    Behind,
    /// Ours is newer: a violation.
    Ahead,
    /// The app does not use the library, and `registry.toml` says so.
    SandboxOnly,
    /// No comparison can be made: a violation.
    Unresolved,
    /// A dependency of which the app locks no version in range.
    Unbounded,
}

impl Guardrail {
    /// Checks the pins and, given a lock, the dependencies and hashes in it.
    pub fn check(manifest: &ProjectManifest, apps: &Apps, lock: Option<&Lock>) -> Self {
        let mut guardrail = Self::default();
        for library in manifest.libraries.values() {
            guardrail.check_pin(library, apps);
            if let Some(locked) = lock.and_then(|lock| lock.libraries.get(&library.name)) {
                guardrail.check_dependencies(library, locked, apps);
                guardrail.check_shipped(library, locked, apps);
                guardrail.problems.extend(super::lock::unlisted_shipped(library, locked));
                let clashes = locked.packages.iter().flat_map(|(id, package)| {
                    apps.iter().filter_map(|app| hash_clash(id, package, app))
                });
                guardrail.problems.extend(clashes.map(|problem| problem.about(library)));
            }
        }
        guardrail
    }

    fn check_pin(&mut self, library: &PinnedLibrary, apps: &Apps) {
        let PinnedLibrary { name, version: pinned, .. } = library;
        let resolved = apps.resolve(name);
        let (status, problem) = match (&resolved, &library.sandbox_only) {
            (Ok(app), None) => {
                let status = PinStatus::of(pinned, &app.version);
                (status, (status == PinStatus::Ahead).then(|| ahead(name, pinned, app)))
            }
            (Ok(app), Some(_)) => {
                let message = format!(
                    "{name} is marked sandbox-only, but {} uses {name} {}",
                    app.app, app.version
                );
                let problem = Problem::refused(ProblemCode::SandboxOnly, message)
                    .hint("remove its `sandbox-only` from registry.toml, so that the app's version bounds the pin")
.or_retry("so that the app's version bounds the pin,", Amendment::NotSandboxOnly);
                (
                    if *pinned > app.version { PinStatus::Ahead } else { PinStatus::Unresolved },
                    Some(problem),
                )
            }
            (Err(why), Some(_)) if why.is_absent() => (PinStatus::SandboxOnly, None),
            (Err(why), _) => (PinStatus::Unresolved, Some(unresolved(why))),
        };
        self.problems.extend(problem.map(|problem| problem.about(library)));
        self.libraries.push(Comparison::new(name, pinned, resolved.ok(), status));
    }

    fn check_dependencies(&mut self, library: &PinnedLibrary, locked: &LockedLibrary, apps: &Apps) {
        let owner = &library.name;
        let edges = locked.packages.values().flat_map(|package| &package.dependencies);
        for (alias, edge) in edges {
            if !locked.packages.get(&edge.package).is_some_and(|package| package.bundled) {
                continue;
            }
            let (name, overridden) = (&edge.package.name, locked.overrides.get(alias));
            let asked = DependencySpec::parse(name, &edge.range).range();
            let range = overridden.map(|range| DependencySpec::parse(name, range).range());
            let bound = match &range {
                Some(range) => bound_of_overridden(apps, name, range, &asked),
                None => bound(apps, name, &asked),
            };
            let can_follow = bound
                .as_ref()
                .is_some_and(|it| range.as_ref().is_none_or(|range| range.satisfies(&it.version)));
            let cure = match &bound {
                Some(AppVersion { app, .. }) if !can_follow => format!(
                    "upgrade {name} in {app} first, or take it out of {owner}'s `overrides`"
                ),
                _ => format!("run `cargo vendored upgrade {owner} --deps`"),
            };
            let pin = Comparison::of_dependency(&edge.package, bound);
            let row =
                DependencyComparison { library: owner.clone(), shipped_in: None, can_follow, pin };
            self.add(library, row, cure);
        }
    }

    fn check_shipped(&mut self, library: &PinnedLibrary, locked: &LockedLibrary, apps: &Apps) {
        for (holder, shipped) in locked.shipped().filter(|(_, shipped)| shipped.bundled) {
            let Some(id) = shipped.id() else { continue };
            let bound = apps.lowest(|app| match &shipped.range {
                // The app has the same tarball, and so this very copy. Few lockfiles list it.
                _ if locks(app, holder) => Some(id.version.clone()),
                Some(range) => {
                    highest_within(app, &id.name, &DependencySpec::parse(&id.name, range).range())
                }
                None => highest_locked(app, &id.name),
            });
            let cure = format!(
                "it ships inside {holder}; upgrade {} in {} first, or use another version of {}",
                id.name,
                bound.as_ref().map(|it| it.app.clone()).unwrap_or_default(),
                holder.name
            );
            let row = DependencyComparison {
                library: library.name.clone(),
                shipped_in: Some(holder.clone()),
                can_follow: false,
                pin: Comparison::of_dependency(&id, bound),
            };
            self.add(library, row, cure);
        }
    }

    fn add(&mut self, library: &PinnedLibrary, row: DependencyComparison, cure: String) {
        let mut own = self.dependencies.iter().rev().take_while(|it| it.library == row.library);
        if own.any(|other| *other == row) {
            return;
        }
        if let (PinStatus::Ahead, Some(app)) = (row.pin.status, row.pin.app_version()) {
            let (owner, Comparison { name, pinned, .. }) = (&library.name, &row.pin);
            let message = format!("{owner} bundles {name} {pinned}, ahead of the app's {app}");
            let problem = Problem::refused(ProblemCode::Ahead, message).hint(cure);
            self.problems.push(problem.about(library));
        }
        self.dependencies.push(row);
    }
}

impl Comparison {
    fn new(name: &str, pinned: &Version, bound: Option<AppVersion>, status: PinStatus) -> Self {
        let (app, app_path) = bound.map_or((None, None), |it| (Some(it.version), it.app.0));
        Self { name: name.into(), pinned: pinned.clone(), app, app_path, status }
    }

    fn of_dependency(id: &PackageId, bound: Option<AppVersion>) -> Self {
        let status = bound.as_ref().map(|it| PinStatus::of(&id.version, &it.version));
        Self::new(&id.name, &id.version, bound, status.unwrap_or(PinStatus::Unbounded))
    }

    /// The bound, with the app that sets it.
    pub fn app_version(&self) -> Option<AppVersion> {
        Some(AppVersion { version: self.app.clone()?, app: AppLabel(self.app_path.clone()) })
    }
}

/// The apps' lowest version, which no pin may exceed; `None` for a library that only the sandbox uses.
pub fn ceiling(apps: &Apps, name: &str, sandbox_only: bool) -> Result<Option<AppVersion>, Problem> {
    match apps.resolve(name) {
        Ok(version) => Ok(Some(version)),
        Err(why) if sandbox_only && why.is_absent() => Ok(None),
        Err(why) => Err(unresolved(&why)),
    }
}

/// `manifest` with each library outside `targets` whose pin breaks the rule put back to its locked
/// version, or left out if it has none. A change to one library passes over the violations of the
/// others, and so must not build them.
pub fn without_violations(
    manifest: &ProjectManifest,
    apps: &Apps,
    lock: &Lock,
    targets: &BTreeSet<String>,
) -> ProjectManifest {
    let violations = Guardrail::check(manifest, apps, None).problems;
    let violators: BTreeSet<_> = violations.into_iter().filter_map(|it| it.library).collect();
    let mut allowed = manifest.clone();
    allowed.libraries.retain(|name, library| {
        if !violators.contains(name) || targets.contains(name) {
            return true;
        }
        let locked = lock.libraries.get(name);
        locked.inspect(|locked| library.version = locked.version.clone()).is_some()
    });
    allowed
}

/// The highest version of a dependency that an app locks within `range`; of several apps, the lowest
/// of those.
pub fn bound(apps: &Apps, name: &str, range: &DependencyRange) -> Option<AppVersion> {
    apps.lowest(|app| highest_within(app, name, range))
}

/// The bound of a dependency that is overridden to `range`. Where that admits none of an app's
/// versions, the range that its package `asked` for counts, or else the app's highest. So an
/// override cannot step out of the rule.
pub fn bound_of_overridden(
    apps: &Apps,
    name: &str,
    range: &DependencyRange,
    asked: &DependencyRange,
) -> Option<AppVersion> {
    apps.lowest(|app| {
        let within = [range, asked].into_iter().find_map(|it| highest_within(app, name, it));
        within.or_else(|| highest_locked(app, name))
    })
}

fn highest_within(app: &App, name: &str, range: &DependencyRange) -> Option<Version> {
    let versions = app.locked(name).iter().map(|locked| &locked.version);
    versions.filter(|version| range.satisfies(version)).max().cloned()
}

/// The highest release of a package in one app's lockfile.
pub fn highest_locked(app: &App, name: &str) -> Option<Version> {
    app.locked(name).last().map(|locked| locked.version.clone())
}

/// Whether any app's lockfile has this release, at any depth.
pub fn app_locks(apps: &Apps, id: &PackageId) -> bool {
    apps.iter().any(|it| locks(&it.app, id))
}

/// Whether one app's lockfile has this release, at any depth.
pub fn locks(app: &App, id: &PackageId) -> bool {
    app.locked(&id.name).iter().any(|locked| locked.version == id.version)
}

/// The SHA-512 hashes that the apps' lockfiles have for a release, in SRI form.
pub fn app_hashes<'a>(apps: &'a Apps, id: &'a PackageId) -> impl Iterator<Item = &'a String> {
    apps.iter().flat_map(|it| hashes(&it.app, id))
}

fn hashes<'a>(app: &'a App, id: &'a PackageId) -> impl Iterator<Item = &'a String> {
    let same = app.release(&id.name, &id.version).into_iter();
    same.flat_map(|locked| &locked.integrity).filter(|hash| hash.starts_with("sha512-"))
}

/// The refusal of a version that leads the app's.
pub fn ahead(name: &str, pinned: &Version, bound: &AppVersion) -> Problem {
    let AppVersion { version, app } = bound;
    Problem::refused(ProblemCode::Ahead, format!("{name} {pinned} is ahead of the app's {bound}"))
        .hint(format!("upgrade {app} first, or run `cargo vendored upgrade {name}@{version}`"))
        .or_retry(
            format!("upgrade {app} first, or"),
            Amendment::Version(name.into(), version.clone()),
        )
}

/// The refusal of a library for which the app gives no version.
fn unresolved(why: &Unresolved) -> Problem {
    let problem = Problem::refused(ProblemCode::Unresolved, why).hint(why.hint());
    if why.is_absent() {
        problem.or_retry(
            "add it to the app; or, if only plugins need it, put in your reason and",
            Amendment::SandboxOnly,
        )
    } else {
        problem
    }
}

fn hash_clash(id: &PackageId, package: &LockedPackage, listed: &ListedApp) -> Option<Problem> {
    let ListedApp { app, label } = listed;
    let mut hashes = hashes(app, id).peekable();
    let theirs = (*hashes.peek()?).clone();
    let ours = package.integrity.to_string();
    hashes.all(|hash| *hash != ours).then(|| {
        let message = format!(
            "{label} locks {id} with a different integrity hash\nours:  {ours}\napp's: {theirs}"
        );
        Problem::refused(ProblemCode::HashClash, message).hint(format!(
            "a lockfile was edited, or a registry served other bytes; ask yours with `npm view {} \
             dist.integrity`, and restore the lockfile that disagrees",
            shell_word(&id.to_string())
        ))
    })
}

impl PinStatus {
    fn of(ours: &Version, app: &Version) -> Self {
        match ours.cmp(app) {
            Ordering::Less => Self::Behind,
            Ordering::Equal => Self::Equal,
            Ordering::Greater => Self::Ahead,
        }
    }
}

impl fmt::Display for PinStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Equal => "equal",
            Self::Behind => "behind",
            Self::Ahead => "ahead",
            Self::SandboxOnly => "sandbox-only",
            Self::Unresolved => "unresolved",
            Self::Unbounded => "unbounded",
        })
    }
}

impl Serialize for PinStatus {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
