//! `diff`: what moving a pin would change, down to the source.

use nodejs_semver::Version;

use super::{Network, obstacles, open_for_edit};
use crate::manifest::Library;
use crate::output;
use crate::pipeline::{Dependencies, Options, Pipeline};
use crate::problem::{Failure, Problem};
use crate::project::Access;
use crate::review::{Format, Review};
use crate::target::Target;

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
    target: Target,
    /// Resolve dependencies afresh
    #[arg(long)]
    deps: bool,
    /// Who reads the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    network: Network,
}

/// Writes nothing. What would stop the upgrade is reported, and is no failure of the report.
pub fn run(args: Args) -> Result<(), Failure> {
    let pipeline = open_for_edit(Access::Read, &args.network)?;
    let manifest = &pipeline.project.manifest;
    let library = manifest.library(&args.target.name)?;
    let version = choose(&pipeline, &args.target, library).map_err(|why| why.about(library))?;
    let options = Options {
        dependencies: if args.deps { Dependencies::Fresh } else { Dependencies::Mend },
        ..Options::changing([library.name.clone()])
    };
    let build = pipeline.build(&manifest.with_pin(&library.name, &version)?, &options)?;
    let problems = obstacles(&pipeline, &build, &options.targets);
    let review = Review::with_sources(&pipeline, &build, &options.targets, &problems)?;
    output::result(review.render(args.format));
    problems.iter().for_each(output::warning);
    if !problems.is_empty() {
        output::note("`upgrade` would refuse this change");
    }
    Ok(())
}

/// Looking ahead of the app is how one decides whether to upgrade the app.
fn choose(pipeline: &Pipeline, target: &Target, library: &Library) -> Result<Version, Problem> {
    let named = match target.spec.as_deref().map(|spec| (spec, Version::parse(spec))) {
        Some((_, Ok(exact))) => Some(exact),
        Some((tag, Err(_))) => pipeline.client.packument(&target.name)?.dist_tags.get(tag).cloned(),
        None => None,
    };
    named.map_or_else(|| target.choose(pipeline, library.sandbox_only.is_some()), Ok)
}
