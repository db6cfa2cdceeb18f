//! What `registry.toml` allows a built library to be.
//!
//! A new rule is a function here, which [`check`] calls.

use spdx::Licensee;

use super::license_terms;
use crate::model::amendment::Amendment;
use crate::model::code::ProblemCode;
use crate::model::lock::LockedLibrary;
use crate::model::manifest::ProjectManifest;
use crate::model::pinned_library::PinnedLibrary;
use crate::model::problem::Problem;
use crate::model::snapshot::Snapshot;
use crate::model::wording::{self, list, shell_word};

/// How a library's own `licenses` accepts a package that declares none.
const NO_LICENSE: &str = "NONE";

/// Every way in which a built library breaks the policy: authority, licences and size.
pub fn check(
    manifest: &ProjectManifest,
    library: &PinnedLibrary,
    locked: &LockedLibrary,
    snapshot: &Snapshot,
) -> Vec<Problem> {
    let bundled = locked.packages.iter().filter(|(_, package)| package.bundled);
    let fetched = bundled.map(|(id, package)| (id.to_string(), &package.license));
    let shipped = locked.shipped().filter(|(_, package)| package.bundled);
    let shipped = shipped.map(|(holder, it)| (format!("{it} (inside {holder})"), &it.license));
    let licenses = fetched.chain(shipped).filter_map(|(id, declared)| {
        license(manifest.licenses.as_ref()?, library, &id, declared.as_deref())
    });
    let problems =
        uses(library, snapshot).into_iter().chain(licenses).chain(size_cap(library, snapshot));
    problems.map(|problem| problem.about(library)).collect()
}

/// As in Node, a built-in wins its name: plugins and the suite would never see the library.
pub fn refuse_shadowed_modules(library: &PinnedLibrary) -> Result<(), Problem> {
    let is_built_in =
        |module: &&String| sandbox_runtime::BUILTIN_MODULES.contains(&module.as_str());
    let Some(module) = library.modules.iter().find(is_built_in) else { return Ok(()) };
    let message = format!("`require('{module}')` gives the sandbox's built-in, never this package");
    Err(Problem::refused(ProblemCode::BuiltIn, message)
        .hint(format!(
            "use the built-in; or, as in Node, list `{module}/` in `modules` in registry.toml"
        ))
        .or_retry(
            "use the built-in; or, to reach the package as in Node, with a slash after its name,",
            Amendment::Module(format!("{module}/")),
        ))
}

fn uses(library: &PinnedLibrary, snapshot: &Snapshot) -> Option<Problem> {
    let beyond = snapshot.authority.beyond(&library.uses);
    (!beyond.is_empty()).then(|| {
        let PinnedLibrary { name, version, .. } = library;
        let message =
            format!("{name} {version} refers to {}, beyond its accepted `uses`", list(&beyond));
        let names = shell_word(&beyond.join(","));
        Problem::refused(ProblemCode::Uses, message).hint(format!(
            "once you have reviewed that, run `cargo vendored regen --accept {names}`, or pass that flag to `upgrade`"
        )).or_retry("once you have reviewed that,", Amendment::Accept(beyond.join(",")))
    })
}

fn license(
    allowed: &[Licensee],
    library: &PinnedLibrary,
    id: &str,
    declared: Option<&str>,
) -> Option<Problem> {
    let spelled = declared.unwrap_or(NO_LICENSE);
    if library.licenses.iter().any(|accepted| accepted == spelled) {
        return None;
    }
    let own = library.licenses.iter().filter_map(|text| Licensee::parse(text).ok());
    let allowed: Vec<Licensee> = allowed.iter().cloned().chain(own).collect();
    let can_be_met = |text| license_terms::can_be_met(text, &allowed, &library.licenses);
    let message = match declared.map(can_be_met) {
        Some(Some(true)) => return None,
        Some(Some(false)) => {
            format!("{id} has the licence {spelled}, which the policy does not allow")
        }
        Some(None) => format!("{id} has the licence `{spelled}`, which is no SPDX expression"),
        None => format!("{id} declares no licence"),
    };
    let name = &library.name;
    Some(Problem::refused(ProblemCode::License, message).hint(format!(
        "if its terms are acceptable, add {spelled:?} to `licenses` of {name} in registry.toml"
    )).or_retry("if its terms are acceptable,", Amendment::License(spelled.into())))
}

fn size_cap(library: &PinnedLibrary, snapshot: &Snapshot) -> Option<Problem> {
    let bytes = snapshot.size.bundle;
    let cap = library.max_size.filter(|cap| bytes > *cap)?;
    let (name, found, allowed) = (&library.name, wording::size(bytes), wording::size(cap));
    let message =
        format!("the bundle of {name} is {found} ({bytes} bytes), above its cap of {allowed}");
    Some(Problem::refused(ProblemCode::Size, message).hint(format!(
        "set its `max-size` in registry.toml to \"{}KiB\" or more, or list fewer `modules`",
        bytes.div_ceil(1024)
    )))
}
