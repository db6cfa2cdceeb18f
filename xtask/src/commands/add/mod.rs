//! `add`: vendor one more library.

mod already_there;
mod first_suite;
mod loading_part;

use super::accept::AcceptProvenanceFlags;
use super::open::{self, OfflineFlag};
use crate::model::bundle_for::BundleFor;
use crate::model::code::ProblemCode;
use crate::model::manifest::{NewLibrary, ProjectManifest};
use crate::model::names;
use crate::model::paths::{self, MANIFEST};
use crate::model::problem::{Problem, Problems};
use crate::model::spec::LibrarySpec;
use crate::model::wording::list;
use crate::output::escape::printable;
use crate::output::report::CommandReport;
use crate::output::tables;
use crate::pipeline::{Build, BuildPlan, Pipeline, missing_globals, missing_modules};
use crate::project::Access;
use crate::rules::blocking::ClassifiedProblems;
use crate::rules::guardrail::Guardrail;

const EXAMPLES: &str = "\
Examples:
  cargo vendored add uuid
  cargo vendored add ajv --dynamic-code --module ajv --module ajv/dist/2020
  cargo vendored add qs@6 --sandbox-only 'plugins parse query strings'";

/// The flags of `add`.
#[derive(clap::Args, Clone)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The package, and perhaps a version, a range or a tag
    #[arg(value_name = "NAME[@SPEC]")]
    target: LibrarySpec,
    /// A specifier that plugins may require [default: the package's name]
    #[arg(long = "module", value_name = "SPECIFIER")]
    modules: Vec<String>,
    /// Which build of its packages to take [default: Node's, if the sandbox can serve it]
    #[arg(long, value_enum, value_name = "BUILD")]
    bundle_for: Option<BundleFor>,
    /// Let the library call `new Function`
    #[arg(long)]
    dynamic_code: bool,
    /// The app does not use this library; say why plugins need it
    #[arg(long, value_name = "REASON")]
    sandbox_only: Option<String>,
    /// Accept a licence for this library alone, as its package spells it
    #[arg(long = "license", value_name = "LICENSE")]
    licenses: Vec<String>,
    /// Use this range for a dependency, whatever the library's packages ask for
    #[arg(long = "override", value_name = "NAME@RANGE", value_parser = name_and_range)]
    overrides: Vec<(String, String)>,
    /// Record no calls in the first suite, which then checks only the exports
    #[arg(long)]
    no_behaviour: bool,
    #[command(flatten)]
    provenance: AcceptProvenanceFlags,
    #[command(flatten)]
    network: OfflineFlag,
}

/// Builds and tests the library, then writes it into the project.
pub fn run(args: Args) -> Result<CommandReport, Problems> {
    let pipeline = open::pipeline_for_edit(Access::Write, &args.network)?;
    let name = &args.target.name;
    if let Some(library) = pipeline.project.manifest.libraries.get(name) {
        return Err(already_there::refusal(library, &pipeline.stored.lock, &args).into());
    }
    let mut build = try_adding(&pipeline, &args)
        .map_err(|Problems(problems)| Problems(problems.into_iter().map(without_line).collect()))?;
    let ClassifiedProblems { blocking, warnings } =
        build.classified(&pipeline.stored.lock, &[name.clone()].into());
    let report = CommandReport::default().warnings(warnings);
    if !blocking.is_empty() {
        let cured = blocking.into_iter().map(|problem| match &problem {
            Problem { code: ProblemCode::Load, retry: None, library: Some(it), .. }
                if it == name =>
            {
                loading_part::with_cure(problem, &pipeline, &build, &args)
            }
            _ => problem,
        });
        return Ok(report.errors(cured.map(without_line)));
    }
    let lacking = lacks(&build, name)?;
    let suite = first_suite::complete(&pipeline, &mut build, &args);
    pipeline.commit(&build)?;
    Ok(announce(report, &build, name, suite).warnings(lacking))
}

/// Builds the project with the library, in memory.
fn try_adding(pipeline: &Pipeline, args: &Args) -> Result<Build, Problems> {
    let name = &args.target.name;
    let plan = BuildPlan {
        added: Some(name.clone()),
        provenance: args.provenance.options(),
        ..BuildPlan::changing([name.clone()])
    };
    pipeline.build(&propose(pipeline, args)?, &plan)
}

/// The line is one of the proposed `registry.toml`, which was never written.
fn without_line(mut problem: Problem) -> Problem {
    if let Some(line) = problem.line.take() {
        problem.message = problem.message.replacen(&format!("{MANIFEST}, line {line}: "), "", 1);
    }
    problem
}

fn name_and_range(text: &str) -> Result<(String, String), String> {
    let LibrarySpec { name, spec } = text.parse()?;
    Ok((name, spec.ok_or("expected a range after the name, as in `sax@^1`")?))
}

/// The manifest with the new library, if the guardrail allows its pin.
fn propose(pipeline: &Pipeline, args: &Args) -> Result<ProjectManifest, Problems> {
    let name = &args.target.name;
    let sandbox_only = args.sandbox_only.as_deref();
    let version = pipeline.choose_pin(&args.target, sandbox_only.is_some());
    let version = version.map_err(|problem| unless_part_of_node(problem, name))?;
    let manifest = pipeline.project.manifest.with_library(&NewLibrary {
        name,
        version: &version,
        modules: &args.modules,
        bundle_for: args.bundle_for,
        dynamic_code: args.dynamic_code,
        sandbox_only,
        licenses: &args.licenses,
        overrides: &args.overrides,
    })?;
    let pins = Guardrail::check(&manifest, &pipeline.apps, None).problems;
    Problems::unless_empty(
        pins.into_iter().filter(|problem| problem.library.as_ref() == Some(name)).collect(),
    )?;
    Ok(manifest)
}

/// Whoever adds `fs` to an app without such a package means Node's, and npm's is a stranger's.
fn unless_part_of_node(problem: Problem, name: &str) -> Problem {
    let is_absent = problem.code == ProblemCode::Unresolved && problem.retry.is_some();
    if !is_absent || names::node_builtins().all(|builtin| builtin != name) {
        return problem;
    }
    let way = match sandbox_runtime::BUILTIN_MODULES.contains(&name) {
        true => {
            "is built into the sandbox: a plugin lists it under insomnia.permissions.modules in its package.json"
        }
        false => {
            "is a part of Node that the sandbox lacks: plugins reach files with context.util, and servers with context.network"
        }
    };
    problem.hint(format!(
        "{name} {way}; only if you mean npm's package of that name, pass `--sandbox-only REASON`"
    ))
}

fn announce(
    mut report: CommandReport,
    build: &Build,
    name: &str,
    suite: Option<String>,
) -> CommandReport {
    let library = &build.manifest.libraries[name];
    let uses = if library.uses.is_empty() {
        "no host global and no built-in module".into()
    } else {
        list(&library.uses)
    };
    report = report
        .result(format!("Added {name} {}", library.version))
        .result(printable(&format!("It uses {uses}")));
    let contents = build.libraries[name].contents.as_ref();
    if let Some(why) = contents.and_then(|contents| contents.why_not_node.as_ref()) {
        report = report.result(printable(&format!("It is bundled for a browser: {why}")));
    }
    let releases = build.lock.libraries[name].releases();
    let verified = releases.iter().filter(|release| release.verified().is_some()).count();
    if verified > 0 {
        let all = releases.len();
        report = report
            .result(format!("It has verified provenance for {verified} of its {all} packages"));
    }
    let peers = &build.lock.libraries[name].peers;
    if !peers.is_empty() {
        report = report.result(format!("It shares {}", list(peers)));
    }
    if let Some(holds) = suite {
        report = report
            .result(format!("Wrote a starter suite: {}", paths::suite(name)))
            .result(printable(&holds));
    }
    report.result(format!("\n{}", tables::build(build, |built| built.tests.is_some())))
}

/// What the library refers to, and will not get in the sandbox.
fn lacks(build: &Build, name: &str) -> Result<Vec<Problem>, Problem> {
    let authority = &build.libraries[name].snapshot.authority;
    let mut warnings = Vec::new();
    let try_out = format!(
        "put the calls that plugins need into {}, and run `cargo vendored test {name}`",
        paths::suite(name)
    );
    let missing = missing_modules(authority);
    if !missing.is_empty() {
        let message = format!("{name} refers to {}, which the sandbox lacks", list(missing));
        let hint = format!("such a module throws only when it is required; {try_out}");
        warnings.push(Problem::unable(ProblemCode::MissingModule, message).hint(hint));
    }
    let missing = missing_globals(authority)?;
    if !missing.is_empty() {
        let message =
            format!("{name} refers to globals that the sandbox lacks: {}", list(&missing));
        let hint = format!(
            "code that tests for such a global works, and code that counts on it throws; {try_out}"
        );
        warnings.push(Problem::unable(ProblemCode::MissingGlobal, message).hint(hint));
    }
    if authority.generates_code && !build.manifest.libraries[name].dynamic_code {
        let message =
            format!("{name} refers to `eval` or `Function`, which will throw if it calls them");
        let hint = "if it needs them, set `dynamic-code = true` in registry.toml and run \
            `cargo vendored regen`";
        warnings.push(Problem::unable(ProblemCode::DynamicCode, message).hint(hint));
    }
    Ok(warnings)
}
