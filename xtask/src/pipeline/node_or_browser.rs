//! Chooses between a library's builds: Node's, unless the sandbox serves the browser's better.

use std::collections::BTreeSet;

use sandbox_runtime::Library;

use super::compile::{BytecodeOrigin, CompiledLibrary};
use super::{authority, engine, inspect};
use crate::model::bundle_for::BundleFor;
use crate::model::code::ProblemCode;
use crate::model::problem::{Problem, REPORT_FAULT};
use crate::model::wording::list;

/// Makes the Node build, and the browser build too if that one may be needed.
pub fn choose(
    build: impl Fn(BundleFor) -> Result<CompiledLibrary, Problem>,
) -> Result<CompiledLibrary, Problem> {
    let node = match build(BundleFor::Node) {
        Ok(compiled) => Trial::of(compiled)?,
        Err(problem) if problem.refused => {
            return Ok(because(build(BundleFor::Browser)?, "cannot be bundled".into()));
        }
        Err(problem) => return Err(problem),
    };
    if node.loads && node.missing.is_empty() {
        return Ok(node.compiled);
    }
    let browser = match build(BundleFor::Browser) {
        Ok(compiled) => Trial::of(compiled)?,
        Err(problem) if problem.refused => return Ok(node.compiled),
        Err(problem) => return Err(problem),
    };
    let only_node_needs = Vec::from_iter(node.missing.difference(&browser.missing));
    Ok(match (node.loads, browser.loads) {
        (true, false) => node.compiled,
        _ if !only_node_needs.is_empty() => {
            because(browser.compiled, format!("needs {}", list(only_node_needs)))
        }
        (false, true) => because(browser.compiled, "does not load in the sandbox".into()),
        _ => node.compiled,
    })
}

/// How one build fares in the sandbox.
struct Trial {
    compiled: CompiledLibrary,
    loads: bool,
    /// The modules, and the exports of built-ins, that it refers to and would not get.
    missing: BTreeSet<String>,
}

impl Trial {
    fn of(compiled: CompiledLibrary) -> Result<Self, Problem> {
        let CompiledLibrary { locked, for_runtime, origin } = &compiled;
        let BytecodeOrigin::Compiled(contents) = origin else { unreachable!("it was just built") };
        let found = authority::references(&contents.bundle)
            .map_err(|error| Problem::unable(ProblemCode::Authority, error).hint(REPORT_FAULT))?;
        let modules = inspect::missing_modules(&found.authority).into_iter().map(String::from);
        let mut missing =
            BTreeSet::from_iter(modules.filter(|it| !locked.peer_imports.contains(it)));
        missing.extend(inspect::missing_exports(&found.builtin_exports)?);
        // Shared peers are built later, so a library that imports one is judged by its text alone.
        let loads = !locked.peer_imports.is_empty() || loads_alone(for_runtime)?;
        Ok(Self { compiled, loads, missing })
    }
}

/// A worker that cannot start says nothing of the library.
fn loads_alone(library: &Library) -> Result<bool, Problem> {
    let sandbox = engine::sandbox_of(&[Library { peers: Vec::new(), ..library.clone() }])?;
    match inspect::list_exports(&sandbox, &library.modules) {
        Ok(_) => Ok(true),
        Err(error) => engine::unavailable(&error).map_or(Ok(false), Err),
    }
}

fn because(mut browser: CompiledLibrary, node_build: String) -> CompiledLibrary {
    if let BytecodeOrigin::Compiled(contents) = &mut browser.origin {
        contents.why_not_node = Some(format!("its Node build {node_build}"));
    }
    browser
}
