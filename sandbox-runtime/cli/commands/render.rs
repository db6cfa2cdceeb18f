//! `sandbox render`

use std::path::PathBuf;

use crate::failure::FailedCommand;
use crate::{host, input, output};

/// Expand a template's tags and variables; each tag is a call of its own
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The plugins whose tags the template may use; may be repeated
    #[arg(long = "plugin", value_name = "DIR", num_args = 1..)]
    plugins: Vec<PathBuf>,
    /// The template [default: stdin]
    file: Option<PathBuf>,
    #[command(flatten)]
    flags: host::SandboxFlags,
}

const EXAMPLES: &str = "\
Examples:
  echo \"{% multifileprobe 'Ada' %}\" | sandbox render --plugin examples/plugins/demo
  echo 'Bearer {{ token }}' | sandbox render --context examples/plugins/context.json";

pub fn run(Args { mut plugins, file, flags }: Args) -> Result<(), FailedCommand> {
    // In `--plugin a b FILE`, the parser gives all three to the flag.
    let has_several = plugins.len() > 1;
    let file = file.or_else(|| plugins.pop_if(|last| has_several && !last.is_dir()));
    let plugins: Result<Vec<_>, _> =
        plugins.iter().map(|folder| host::load(&flags, folder)).collect();
    let sandbox = host::start(&flags, &plugins?)?;
    output::result(&sandbox.render(&input::text(file.as_deref())?)?)
}
