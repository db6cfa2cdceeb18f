//! The flags of `add`.

use crate::commands::accept::AcceptProvenanceFlags;
use crate::commands::open::OfflineFlag;
use crate::model::bundle_for::BundleFor;
use crate::model::spec::LibrarySpec;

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
    pub(super) target: LibrarySpec,
    /// A specifier that plugins may require [default: the package's name]
    #[arg(long = "module", value_name = "SPECIFIER")]
    pub(super) modules: Vec<String>,
    /// Which build of its packages to take [default: Node's, if the sandbox can serve it]
    #[arg(long, value_enum, value_name = "BUILD")]
    pub(super) bundle_for: Option<BundleFor>,
    /// Let the library call `new Function`
    #[arg(long)]
    pub(super) dynamic_code: bool,
    /// The app does not use this library; say why plugins need it
    #[arg(long, value_name = "REASON")]
    pub(super) sandbox_only: Option<String>,
    /// Accept a licence for this library alone, as its package spells it
    #[arg(long = "license", value_name = "LICENSE")]
    pub(super) licenses: Vec<String>,
    /// Use this range for a dependency, whatever the library's packages ask for
    #[arg(long = "override", value_name = "NAME@RANGE", value_parser = name_and_range)]
    pub(super) overrides: Vec<(String, String)>,
    /// Record no calls in the first suite, which then checks only the exports
    #[arg(long)]
    pub(super) no_behaviour: bool,
    #[command(flatten)]
    pub(super) provenance: AcceptProvenanceFlags,
    #[command(flatten)]
    pub(super) network: OfflineFlag,
}

fn name_and_range(text: &str) -> Result<(String, String), String> {
    let LibrarySpec { name, spec } = text.parse()?;
    Ok((name, spec.ok_or("expected a range after the name, as in `sax@^1`")?))
}
