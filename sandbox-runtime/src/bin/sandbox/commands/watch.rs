//! `sandbox watch`

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{process, thread};

use sandbox_runtime::{Message, Plugin, PluginEvent, Sandbox};
use serde_json::{Map, Value, json};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::{Handle, Signals};

use crate::failure::Failure;
use crate::{host, input, output};

/// Keep each plugin in a folder active and reload it on change, until Ctrl-C
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder that holds the plugins' folders
    plugins_dir: PathBuf,
    /// JSON with each plugin's `config`, under the name of its folder
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    host: host::Options,
}

const EXAMPLES: &str = "\
Examples:
  sandbox watch examples/plugins
  sandbox watch examples/plugins --ceiling baseline,storage";

pub fn run(args: Args) -> Result<(), Failure> {
    let configs: Map<String, Value> = match &args.config {
        Some(file) => input::json(Some(file), r#"{"heartbeat": {"intervalMs": 200}}"#)?,
        None => Map::new(),
    };
    let config = move |plugin: &Plugin| {
        let own = configs.get(&output::name_of(Path::new(plugin.id())));
        own.cloned().unwrap_or_else(|| json!({}))
    };
    let mut signals = Signals::new([SIGINT, SIGTERM])
        .map_err(|cause| Failure::unusable(format!("cannot listen for Ctrl-C: {cause}")))?;
    let (console, events) = (Stdout(signals.handle()), Stdout(signals.handle()));
    let builder = Sandbox::builder().on_message(move |plugin, message| match message {
        Message::Console(level, text) => {
            console.print(&output::console_line(Path::new(plugin.id()), level, &text));
        }
        other => output::message(plugin, other),
    });
    let watcher = (args.host.start_for_folder(builder, &args.plugins_dir)?)
        .watch(&args.plugins_dir, config, move |folder, event| report(&events, folder, event))
        .map_err(|cause| Failure::unusable(cause).hint("give a folder of plugin folders"))?;
    output::status("watching", &args.plugins_dir.to_string_lossy());

    signals.forever().next();
    // A second signal does not wait for a plugin that is slow to deactivate.
    thread::spawn(move || signals.forever().next().map(|signal| process::exit(128 + signal)));
    drop(watcher);
    Ok(())
}

fn report(stdout: &Stdout, folder: &Path, event: PluginEvent) {
    let name = output::name_of(folder);
    let failed = |what: &str, error| {
        let failure = Failure::from(error);
        output::failure(&Failure { cause: format!("{name} {what}: {}", failure.cause), ..failure });
    };
    match event {
        PluginEvent::Activated(plugin) => {
            host::warn_about(&plugin);
            output::status("activated", &name);
        }
        PluginEvent::Deactivated => output::status("deactivated", &name),
        PluginEvent::Emitted { name, payload } => {
            stdout.print(&output::from_plugin(folder, &format!("event {name}: {payload}")));
        }
        PluginEvent::Failed { error, retry_in: Some(wait) } => {
            failed(&format!("failed, and starts again in {wait:?}"), error);
        }
        PluginEvent::Failed { error, .. } => failed("failed", error),
        PluginEvent::Rejected(error) => failed("was not loaded", error),
        _ => {}
    }
}

/// Ends the watch once nobody reads it, as after `| head`.
struct Stdout(Handle);

impl Stdout {
    fn print(&self, lines: &str) {
        let mut stdout = anstream::stdout().lock();
        if stdout.write_all(lines.as_bytes()).and_then(|()| stdout.flush()).is_err() {
            self.0.close();
        }
    }
}
