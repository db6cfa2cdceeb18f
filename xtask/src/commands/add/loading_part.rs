//! Looks for a way to load a library that throws in the sandbox, as one that needs `fs` does.
//! Each way is built and loaded before it is offered.

use serde_json::Value;

use super::{Args, try_adding};
use crate::model::amendment::Amendment;
use crate::model::bundle_for::BundleFor;
use crate::model::code::ProblemCode;
use crate::model::package_id::PackageId;
use crate::model::problem::Problem;
use crate::model::wording::list;
use crate::npm::UnpackedPackage;
use crate::pipeline::{Build, Pipeline, missing_modules};

/// Each try costs a build.
const MAX_SUBPATHS: usize = 4;
/// Words that mark a file as a whole library that does without Node, the surest first.
const PORTABLE: [&str; 8] =
    ["browser", "standalone", "umd", "web", "bundle", "core", "lite", ".min"];

/// `problem`, that the library of `build` does not load, with a cure that `add` can follow.
pub fn with_cure(problem: Problem, pipeline: &Pipeline, build: &Build, args: &Args) -> Problem {
    let name = &args.target.name;
    let built = &build.libraries[name];
    let lacking = match missing_modules(&built.snapshot.authority) {
        missing if missing.is_empty() => String::new(),
        missing => format!("the sandbox has no {}; ", list(missing)),
    };
    // Without the flag, both builds were tried already.
    if let Some(asked) = args.bundle_for {
        let other = if asked == BundleFor::Node { BundleFor::Browser } else { BundleFor::Node };
        if loads(pipeline, &Args { bundle_for: Some(other), ..args.clone() }) {
            let lead = format!("{lacking}the {other} build does load, so");
            return problem.or_retry(lead, Amendment::BundleFor(other));
        }
    }
    let root = PackageId::new(name, &build.manifest.libraries[name].version);
    let package = built.contents.as_ref().filter(|_| args.modules.is_empty());
    let subpaths = package.into_iter().flat_map(|it| portable_subpaths(&it.packages[&root]));
    let mut specifiers = subpaths.map(|subpath| format!("{name}/{subpath}")).take(MAX_SUBPATHS);
    match specifiers.find(|it| loads(pipeline, &Args { modules: vec![it.clone()], ..args.clone() }))
    {
        Some(specifier) => {
            let lead = format!("{lacking}{specifier} does load, so if that has what plugins need,");
            problem.or_retry(lead, Amendment::Module(specifier))
        }
        None => problem.hint(format!(
            "{lacking}add only a file of the package that does without that, with `--module \
             {name}/PATH`; or try an older release ({name}@VERSION) or dependency (`--override \
             NAME@RANGE`), or a library that is made for browsers"
        )),
    }
}

/// A library that only lacks leave to generate code counts: its own hint leads on from there.
fn loads(pipeline: &Pipeline, args: &Args) -> bool {
    let fails = |problem: &Problem| problem.code == ProblemCode::Load && problem.retry.is_none();
    try_adding(pipeline, args).is_ok_and(|build| !build.problems.iter().any(fails))
}

/// The subpaths that the package exports, or else its scripts, whose names promise a portable build.
fn portable_subpaths(package: &UnpackedPackage) -> Vec<&str> {
    let mut subpaths: Vec<&str> = match &package.package_json.json["exports"] {
        Value::Null => {
            let paths = package.files.keys().map(String::as_str);
            paths.filter(|path| path.ends_with(".js") || path.ends_with(".cjs")).collect()
        }
        exports => {
            let keys = exports.as_object().into_iter().flat_map(|exports| exports.keys());
            keys.filter_map(|key| key.strip_prefix("./")).filter(|it| !it.contains('*')).collect()
        }
    };
    let rank = |path: &str| PORTABLE.iter().position(|word| path.contains(word));
    let is_aside =
        |part: &str| ["node_modules", "test", "tests", "examples", "bin"].contains(&part);
    subpaths.retain(|path| rank(path).is_some() && !path.split('/').any(is_aside));
    subpaths.sort_by_key(|path| (rank(path), path.len()));
    subpaths
}
