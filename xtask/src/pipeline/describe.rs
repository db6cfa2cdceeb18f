//! Looks at a compiled library: its authority, its exports, and what its suite says.

use std::collections::BTreeMap;

use sandbox_runtime::{BUILTIN_MODULES, Sandbox};

use super::library::{Origin, Sources};
use super::{Built, Job, scope, suite};
use crate::manifest::Library;
use crate::problem::Problem;
use crate::project::paths;
use crate::snapshot::{Authority, Module, Size, Snapshot};
use crate::{authority, lock, output, parallel};

const EXPORTS_SCRIPT: &str = include_str!("exports.js");

/// Each library as built, and what is wrong with it. All three collections are in name order.
pub fn libraries(
    job: &Job,
    locked: &BTreeMap<String, lock::Library>,
    bytecodes: &[sandbox_runtime::Library],
    origins: Vec<Origin>,
) -> Result<Vec<(Built, Vec<Problem>)>, Problem> {
    let suites = scope::suites_to_run(job, locked)?;
    // Leaving out what no suite can mean keeps one upgrade from costing every library.
    let is_named = |name: &String| {
        suites.contains_key(name) || suites.values().flatten().any(|source| source.contains(name))
    };
    let needed = locked
        .keys()
        .zip(&origins)
        .filter(|(name, origin)| matches!(origin, Origin::Built(_)) || is_named(name));
    let needed = scope::with_peers(needed.map(|(name, _)| name.clone()).collect(), locked);
    let needed: Vec<_> =
        bytecodes.iter().filter(|each| needed.contains(&each.name)).cloned().collect();
    let sandbox = scope::sandbox_of(&needed)?;

    Ok(parallel::map(bytecodes.iter().zip(origins), |(compiled, origin)| {
        let library = &job.manifest.libraries[&compiled.name];
        let describe = || match origin {
            Origin::Reused(snapshot) => (snapshot, None, Vec::new()),
            Origin::Built(sources) => {
                let (snapshot, problems) = snapshot(
                    &sandbox,
                    library,
                    &locked[&library.name],
                    &sources,
                    &compiled.bytecode,
                );
                (snapshot, Some(sources), problems)
            }
        };
        let (built, problems) =
            test(job, &sandbox, &library.name, suites.get(&library.name), describe);
        (built, problems.into_iter().map(|problem| problem.about(library)).collect())
    }))
}

/// Runs the suite, if it is due, beside `describe`; a starter suite has to wait for the exports.
fn test(
    job: &Job,
    sandbox: &Sandbox,
    name: &String,
    due: Option<&Option<String>>,
    describe: impl FnOnce() -> (Snapshot, Option<Sources>, Vec<Problem>) + Send,
) -> (Built, Vec<Problem>) {
    let run = |source: Option<&str>| {
        let _step = job.progress.step("Testing", name);
        suite::run(sandbox, name, source)
    };
    let needs_starter = job.options.adopt.as_ref() == Some(name) && due == Some(&None);
    let ((snapshot, sources, mut problems), outcome) = match due.filter(|_| !needs_starter) {
        Some(source) => parallel::join(describe, || Some(run(source.as_deref()))),
        None => (describe(), None),
    };
    let starter_suite = needs_starter.then(|| suite::starter(&snapshot));
    let (tests, failures) = outcome.or_else(|| Some(run(Some(starter_suite.as_ref()?)))).unzip();
    // A library that does not load fails every test, for the one reason already given.
    if problems.is_empty() {
        problems = failures.unwrap_or_default();
    }
    (Built { snapshot, sources, tests, starter_suite }, problems)
}

fn snapshot(
    sandbox: &Sandbox,
    library: &Library,
    locked: &lock::Library,
    sources: &Sources,
    bytecode: &[u8],
) -> (Snapshot, Vec<Problem>) {
    let (analysed, modules) =
        parallel::join(|| authority::analyze(&sources.bundle), || modules(sandbox, library));
    let mut problems = Vec::new();
    let found = analysed.unwrap_or_else(|error| {
        problems.push(Problem::unable(
            "authority",
            format!("could not analyse {}: {error}", library.name),
        ));
        authority::Authority::default()
    });
    let outer = found.modules.iter().filter(|specifier| !locked.peer_imports.contains(*specifier));
    let authority = Authority {
        globals: found.globals,
        modules: outer.cloned().collect(),
        generates_code: found.generates_code,
    };
    let modules = modules.unwrap_or_else(|why| {
        problems.push(cannot_load(library, &authority, &why));
        BTreeMap::new()
    });
    let size = Size { bundle: sources.bundle.len() as u64, bytecode: bytecode.len() as u64 };
    let packages = sources.inputs.keys().cloned().collect();
    (Snapshot { version: library.version.clone(), packages, size, authority, modules }, problems)
}

fn modules(sandbox: &Sandbox, library: &Library) -> Result<BTreeMap<String, Module>, String> {
    let specifiers = serde_json::Value::from(library.modules.clone());
    let script = format!("{EXPORTS_SCRIPT}\nmodule.exports = module.exports({specifiers});");
    let listed = sandbox.evaluate("exports.js", &script).map_err(|error| explain(&error))?;
    serde_json::from_value(listed).map_err(|error| error.to_string())
}

/// An error, with the innermost frames of an exception's stack.
pub fn explain(error: &sandbox_runtime::Error) -> String {
    let sandbox_runtime::Error::Script(thrown) = error else { return error.to_string() };
    let frames = thrown.stack.lines().filter(|frame| frame.contains(paths::VENDORED)).take(3);
    frames.fold(error.to_string(), |text, frame| format!("{text}\n{}", frame.trim()))
}

fn cannot_load(library: &Library, authority: &Authority, why: &str) -> Problem {
    let missing = missing_modules(authority);
    let hint = if why.contains("dynamic-code") {
        "allow that with `dynamic-code = true` in registry.toml (`--dynamic-code` for `add`)"
            .to_owned()
    } else {
        let cure = "try a subpath that is made for browsers (`modules`), an older dependency \
            (`overrides`), or an entry.js that supplies what it lacks";
        match missing.is_empty() {
            true => cure.to_owned(),
            false => format!("the sandbox has no {}; {cure}", output::list(missing)),
        }
    };
    let Library { name, version, .. } = library;
    Problem::refused("load", format!("{name} {version} cannot load in the sandbox: {why}"))
        .hint(hint)
}

/// The modules that a bundle refers to and the sandbox lacks.
pub fn missing_modules(authority: &Authority) -> Vec<&str> {
    authority
        .modules
        .iter()
        .map(String::as_str)
        .filter(|name| !BUILTIN_MODULES.contains(name) && *name != authority::COMPUTED_MODULE)
        .collect()
}
