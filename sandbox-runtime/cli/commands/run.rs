//! `sandbox run`

use std::path::PathBuf;

use serde_json::Value;

use crate::failure::FailedCommand;
use crate::{host, output};

/// Print one template tag's result
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder with the plugin's package.json
    plugin_dir: PathBuf,
    /// The tag's name
    tag: String,
    /// The tag's arguments, as strings; put `--` before any that looks like a flag
    #[arg(value_name = "ARG", allow_negative_numbers = true)]
    args: Vec<String>,
    #[command(flatten)]
    flags: host::SandboxFlags,
}

const EXAMPLES: &str = "\
Examples:
  sandbox run examples/plugins/demo sandboxprobe hi
  sandbox run examples/plugins/demo vendoredprobe --timeout 200ms --memory 16MiB
  sandbox run examples/plugins/demo sandboxprobe -- --not-a-flag";

pub fn run(args: Args) -> Result<(), FailedCommand> {
    let (sandbox, plugin) = host::start_one(&args.flags, &args.plugin_dir)?;
    let values: Vec<Value> = args.args.into_iter().map(Value::String).collect();
    output::result(&(sandbox.run_tag(&plugin, &args.tag, &values)? + "\n"))
}
