//! `upgrade`: move pins, once everything holds for the new versions.

use super::{Network, obstacles, open_for_edit};
use crate::manifest::Manifest;
use crate::pipeline::{Dependencies, Options, Pipeline};
use crate::problem::{Failure, Problem};
use crate::project::Access;
use crate::review::{Format, Review};
use crate::target::{self, Target};
use crate::{output, parallel};

const EXAMPLES: &str = "\
Examples:
  cargo vendored upgrade uuid@13.0.2
  cargo vendored upgrade uuid@^11 ajv --dry-run
  cargo vendored upgrade ajv --deps
  cargo vendored upgrade --all";

/// The flags of `upgrade`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A range, or no SPEC, picks the highest version that is not ahead of the app
    #[arg(value_name = "NAME[@SPEC]", required_unless_present = "all", conflicts_with = "all")]
    targets: Vec<Target>,
    /// Every library
    #[arg(long)]
    all: bool,
    /// Resolve dependencies afresh; without a SPEC the pin stays, unless it is ahead
    #[arg(long)]
    deps: bool,
    /// Build, test and report, but write nothing
    #[arg(long)]
    dry_run: bool,
    /// Accept globals or built-in modules that a library has begun to use
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    accept: Vec<String>,
    /// Who reads the report of what changed
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    network: Network,
}

/// Any failure leaves every file as it was.
pub fn run(mut args: Args) -> Result<(), Failure> {
    let pipeline =
        open_for_edit(if args.dry_run { Access::Read } else { Access::Write }, &args.network)?;

    if args.all {
        let names = pipeline.project.manifest.libraries.keys();
        args.targets = names.map(|name| Target { name: name.clone(), spec: None }).collect();
    }
    let manifest = propose(&pipeline, &args)?;
    let options = Options {
        dependencies: if args.deps { Dependencies::Fresh } else { Dependencies::Mend },
        accept: args.accept,
        ..Options::changing(args.targets.into_iter().map(|target| target.name))
    };
    let build = pipeline.build(&manifest, &options)?;
    let problems = obstacles(&pipeline, &build, &options.targets);
    let review = Review::new(&pipeline, &build, &options.targets, &problems)?;
    if problems.is_empty() && !args.dry_run {
        build.commit(&pipeline)?;
    }
    output::result(review.render(args.format));
    if args.format == Format::Text {
        output::result(format!("\n{}", build.table(|built| built.tests.is_some())));
    }
    if args.dry_run || !problems.is_empty() {
        output::note("nothing was written");
    }
    Failure::unless_empty(problems)
}

/// The manifest with every target's pin moved.
fn propose(pipeline: &Pipeline, args: &Args) -> Result<Manifest, Failure> {
    let manifest = &pipeline.project.manifest;
    let chosen = parallel::map(&args.targets, |target| {
        let library = manifest.library(&target.name)?;
        if args.targets.iter().any(|other| other.name == target.name && other.spec != target.spec) {
            return Err(Problem::unable(
                "usage",
                format!("{} is named twice, with different versions", target.name),
            ));
        }
        let sandbox_only = library.sandbox_only.is_some();
        let version = if args.deps && target.spec.is_none() {
            let ceiling = target::ceiling(&pipeline.app, &target.name, sandbox_only);
            ceiling.map(|app| {
                app.filter(|app| *app < library.version).unwrap_or_else(|| library.version.clone())
            })
        } else {
            target.choose(pipeline, sandbox_only)
        };
        Ok((&target.name, version.map_err(|problem| problem.about(library))?))
    });
    let mut moves = Failure::collect(chosen)?.into_iter();
    Ok(moves.try_fold(manifest.clone(), |manifest, (name, version)| {
        manifest.with_pin(name, &version)
    })?)
}
