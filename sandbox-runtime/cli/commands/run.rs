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
    /// Read each argument as JSON, to pass numbers, booleans, null, arrays and objects
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: host::SandboxFlags,
}

const EXAMPLES: &str = "\
Examples:
  sandbox run examples/plugins/demo sandboxprobe hi
  sandbox run examples/plugins/demo sandboxprobe --json 42
  sandbox run examples/plugins/demo vendoredprobe --timeout 200ms --memory 16MiB
  sandbox run examples/plugins/demo sandboxprobe -- --not-a-flag";

pub fn run(args: Args) -> Result<(), FailedCommand> {
    let read = |text: String| if args.json { parse_json(&text) } else { Ok(Value::String(text)) };
    let values = args.args.into_iter().map(read).collect::<Result<Vec<_>, _>>()?;
    let (sandbox, plugin) = host::start_one(&args.flags, &args.plugin_dir)?;
    output::result(&(sandbox.run_tag(&plugin, &args.tag, &values)? + "\n"))
}

fn parse_json(argument: &str) -> Result<Value, FailedCommand> {
    serde_json::from_str(argument).map_err(|cause| {
        FailedCommand::unusable(format!("the argument `{argument:.40}` is not JSON: {cause}"))
            .hint("with --json, a string needs its own quotes, as in '\"text\"'")
    })
}
