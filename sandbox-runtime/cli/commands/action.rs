//! `sandbox action`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use sandbox_runtime::ActionKind::{self, Document, Request, RequestGroup, Workspace};
use serde_json::json;

use crate::failure::FailedCommand;
use crate::{host, input};

/// Run one of a plugin's actions on JSON data
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder with the plugin's package.json
    plugin_dir: PathBuf,
    /// The menu that the action is in
    #[arg(value_parser = kinds())]
    kind: ActionKind,
    /// The action's label
    label: String,
    /// The action's second argument, as JSON [default: stdin, or {} at a terminal]
    file: Option<PathBuf>,
    #[command(flatten)]
    flags: host::SandboxFlags,
}

const EXAMPLES: &str = "\
Examples:
  sandbox action examples/plugins/demo request 'Log request' examples/plugins/exchange.json";

pub fn run(args: Args) -> Result<(), FailedCommand> {
    let (sandbox, plugin) = host::start_one(&args.flags, &args.plugin_dir)?;
    let data = match args.file.as_deref() {
        None if io::stdin().is_terminal() => json!({}),
        file => input::json(file, r#"{"request": {"url": "https://example.com/"}}"#)?,
    };
    Ok(sandbox.run_action(&plugin, args.kind, &args.label, &data)?)
}

/// What the command line calls a kind.
pub fn name_of(kind: ActionKind) -> &'static str {
    match kind {
        Request => "request",
        RequestGroup => "group",
        Workspace => "workspace",
        Document => "document",
        _ => "other",
    }
}

fn kinds() -> impl TypedValueParser<Value = ActionKind> {
    let all = || ActionKind::ALL.iter().copied();
    PossibleValuesParser::new(all().map(name_of))
        .try_map(move |name| all().find(|&kind| name_of(kind) == name).ok_or("unknown kind"))
}
