//! `diff`: what moving a pin would change, down to the source.

use nodejs_semver::Version;

use super::open::{self, OfflineFlag};
use crate::model::pinned_library::PinnedLibrary;
use crate::model::problem::{Problem, Problems};
use crate::model::spec::LibrarySpec;
use crate::output::report::CommandReport;
use crate::output::review::{self, ReviewFormat};
use crate::pipeline::{BuildPlan, Pipeline, named_version};
use crate::project::Access;
use crate::review::diff::{Baseline, Review};
use crate::rules::blocking::ClassifiedProblems;

const EXAMPLES: &str = "\
Examples:
  cargo vendored diff uuid@13.0.2
  cargo vendored diff uuid@latest
  cargo vendored diff ajv --format markdown > pull-request.md";

/// The flags of `diff`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// An exact version or a tag may be ahead of the app; no SPEC means the app's version
    #[arg(value_name = "NAME[@SPEC]")]
    target: LibrarySpec,
    /// Resolve dependencies afresh
    #[arg(long)]
    deps: bool,
    /// The form of the result
    #[arg(long, value_enum, default_value_t)]
    format: ReviewFormat,
    #[command(flatten)]
    network: OfflineFlag,
}

/// Writes nothing. What would stop the upgrade comes as warnings.
pub fn run(args: Args) -> Result<CommandReport, Problems> {
    let pipeline = open::pipeline_for_edit(Access::Read, &args.network)?;
    let manifest = &pipeline.project.manifest;
    let library = manifest.library(&args.target.name)?;
    let version = choose(&pipeline, &args.target, library).map_err(|why| why.about(library))?;
    let plan = BuildPlan::upgrading([library.name.clone()], args.deps);
    let build = pipeline.build(&manifest.with_pin(&library.name, &version)?, &plan)?;
    let ClassifiedProblems { blocking, warnings } =
        build.classified(&pipeline.stored.lock, &plan.targets);
    let baseline = Baseline::rebuilt(&pipeline, &build, &plan.targets)?;
    let review =
        Review::new(&baseline, &build, &pipeline.client, &blocking).with_sources(&baseline, &build);
    let report =
        CommandReport::default().warnings(warnings).result(review::render(&review, args.format));
    if blocking.is_empty() {
        return Ok(report);
    }
    Ok(report.warnings(blocking).note("`upgrade` would refuse this change"))
}

/// An exact version or a tag may be ahead of the app, so that one can look before the app moves.
fn choose(
    pipeline: &Pipeline,
    spec: &LibrarySpec,
    library: &PinnedLibrary,
) -> Result<Version, Problem> {
    match named_version(spec, &pipeline.client)? {
        Some(version) => Ok(version),
        None => pipeline.choose_pin(spec, library.sandbox_only.is_some()),
    }
}
