//! Looks at a compiled library: its authority, its exports, and what its suite says.

use std::collections::BTreeMap;

use sandbox_runtime::{BUILTIN_MODULES, Sandbox};

use super::library::{Compiled, Origin, Sources};
use super::{Built, Job, suite};
use crate::manifest::Library;
use crate::problem::Problem;
use crate::project::paths;
use crate::snapshot::{Authority, Module, Size, Snapshot};
use crate::{authority, lock, output, parallel};

const EXPORTS_SCRIPT: &str = include_str!("exports.js");

/// The library as built, and what is wrong with it.
pub fn library(
    job: &Job,
    sandbox: &Sandbox,
    library: &Library,
    compiled: Compiled,
    test: bool,
) -> (Built, Vec<Problem>) {
    let _step = job.progress.step("Testing", &library.name);
    let run = |source: Option<&str>| suite::run(sandbox, &library.name, source);
    let written = test.then(|| job.pipeline.project.read(&paths::suite(&library.name))).transpose();
    let adopted = job.options.adopt.as_ref() == Some(&library.name);
    let needs_starter = adopted && matches!(written, Ok(Some(None)));

    let Compiled { locked, bytecode, origin } = compiled;
    let describe = || match origin {
        Origin::Reused(snapshot) => (snapshot, None, Vec::new()),
        Origin::Built(sources) => {
            let (snapshot, problems) = snapshot(sandbox, library, &locked, &sources, &bytecode);
            (snapshot, Some(sources), problems)
        }
    };
    let source = written.as_ref().ok().and_then(Option::as_ref).filter(|_| !needs_starter);
    let ((snapshot, sources, mut problems), mut outcome) = match source {
        Some(source) => parallel::join(describe, || Some(run(source.as_deref()))),
        None => (describe(), None),
    };
    let starter_suite = needs_starter.then(|| suite::starter(&snapshot));
    if let Some(source) = &starter_suite {
        outcome = Some(run(Some(source)));
    }
    let tests = outcome.as_ref().map(|(tests, _)| *tests);
    // A library that does not load fails every test, for the one reason already given.
    if problems.is_empty() {
        problems.extend(outcome.into_iter().flat_map(|(_, failures)| failures));
    }
    problems.extend(written.err());
    let problems = problems.into_iter().map(|problem| problem.about(library)).collect();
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
