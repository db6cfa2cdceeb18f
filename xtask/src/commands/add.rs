//! `add`: vendor one more library.

use super::{Network, obstacles, open_for_edit};
use crate::guardrail::Guardrail;
use crate::manifest::{FILE, NewLibrary};
use crate::output;
use crate::pipeline::{self, Build, Options, Pipeline};
use crate::problem::{Failure, Problem};
use crate::project::{Access, paths};
use crate::target::Target;

const EXAMPLES: &str = "\
Examples:
  cargo vendored add uuid
  cargo vendored add ajv --dynamic-code --module ajv --module ajv/dist/2020
  cargo vendored add qs@6 --sandbox-only 'plugins parse query strings'";

/// The flags of `add`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The package, and perhaps a version, a range or a tag
    #[arg(value_name = "NAME[@SPEC]")]
    target: Target,
    /// A specifier that plugins may require [default: the package's name]
    #[arg(long = "module", value_name = "SPECIFIER")]
    modules: Vec<String>,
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
    #[command(flatten)]
    network: Network,
}

/// Builds and tests the library, then writes it into the project.
pub fn run(args: Args) -> Result<(), Failure> {
    let pipeline = open_for_edit(Access::Write, &args.network)?;
    let name = &args.target.name;
    if let Some(library) = pipeline.project.manifest.libraries.get(name) {
        let problem = Problem::refused(
            "exists",
            format!("{name} is already vendored, at {}", library.version),
        );
        return Err(problem
            .hint(format!("move it with `cargo vendored upgrade {name}`"))
            .about(library)
            .into());
    }
    let build = propose(&pipeline, &args).map_err(|mut failure| {
        // Those lines were never written.
        for problem in &mut failure.problems {
            let place = problem.line.take().map(|line| format!("{FILE}, line {line}: "));
            problem.message = problem.message.replacen(&place.unwrap_or_default(), "", 1);
        }
        failure
    })?;
    build.commit(&pipeline)?;
    announce(&build, name);
    Ok(())
}

fn name_and_range(text: &str) -> Result<(String, String), String> {
    let Target { name, spec } = text.parse()?;
    Ok((name, spec.ok_or("expected a range after the name, as in `sax@^1`")?))
}

fn propose(pipeline: &Pipeline, args: &Args) -> Result<Build, Failure> {
    let name = &args.target.name;
    let sandbox_only = args.sandbox_only.as_deref();
    let version = args.target.choose(pipeline, sandbox_only.is_some()).map_err(|problem| {
        let ahead = problem.code == "ahead";
        problem.maybe_hint(
            ahead.then(|| format!("upgrade the app first, or run `cargo vendored add {name}`")),
        )
    })?;
    let manifest = pipeline.project.manifest.with_library(&NewLibrary {
        name,
        version: &version,
        modules: &args.modules,
        dynamic_code: args.dynamic_code,
        sandbox_only,
        licenses: &args.licenses,
        overrides: &args.overrides,
    })?;
    let pins = Guardrail::check(&manifest, &pipeline.app, None).problems;
    Failure::unless_empty(
        pins.into_iter().filter(|problem| problem.library.as_ref() == Some(name)).collect(),
    )?;
    let options = Options { adopt: Some(name.clone()), ..Options::changing([name.clone()]) };
    let build = pipeline.build(&manifest, &options)?;
    Failure::unless_empty(obstacles(pipeline, &build, &options.targets))?;
    Ok(build)
}

fn announce(build: &Build, name: &str) {
    let (library, built) = (&build.manifest.libraries[name], &build.libraries[name]);
    output::result(format!("Added {name} {}", library.version));
    let uses = if library.uses.is_empty() {
        "no host global and no built-in module".into()
    } else {
        output::list(&library.uses)
    };
    output::result(output::printable(&format!("It uses {uses}")));
    let peers = &build.lock.libraries[name].peers;
    if !peers.is_empty() {
        output::result(format!("It shares {}", output::list(peers)));
    }
    if built.starter_suite.is_some() {
        output::result(format!("Wrote a starter suite: {}", paths::suite(name)));
    }
    output::result(format!("\n{}", build.table(|built| built.tests.is_some())));

    let authority = &built.snapshot.authority;
    let missing = pipeline::missing_modules(authority);
    if !missing.is_empty() {
        let message =
            format!("{name} refers to {}, which the sandbox lacks", output::list(missing));
        output::warning(
            &Problem::unable("missing-module", message)
                .hint("such a module throws only when it is required"),
        );
    }
    if authority.generates_code && !library.dynamic_code {
        let message =
            format!("{name} refers to `eval` or `Function`, which will throw if it calls them");
        output::warning(&Problem::unable("dynamic-code", message).hint("if it needs them, set `dynamic-code = true` in registry.toml and run `cargo vendored regen`"));
    }
}
