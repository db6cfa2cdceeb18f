//! The host that this program is to plugins: a sandbox, set up from the command line.

mod context;
mod network;
mod options;
mod registry;
mod terminal;

use std::env;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sandbox_runtime::{Builder, Context, Plugin, Sandbox};

use self::context::ContextFile;
pub use self::options::Options;
pub use self::terminal::restore_terminal;
use crate::failure::Failure;
use crate::{input, output};

impl Options {
    /// Loads one plugin, and a sandbox for it.
    pub fn start_one(&self, folder: &Path) -> Result<(ManuallyDrop<Sandbox>, Plugin), Failure> {
        let plugin = self.load(folder)?;
        Ok((self.start(std::slice::from_ref(&plugin))?, plugin))
    }

    /// A sandbox for these plugins. It is never dropped, since that waits for its workers, which
    /// end by themselves when this process does.
    pub fn start(&self, plugins: &[Plugin]) -> Result<ManuallyDrop<Sandbox>, Failure> {
        let registry = registry::needed_by(plugins, self.ceiling.as_ref())?;
        let sandbox =
            self.build(Sandbox::builder().registry(registry).on_message(output::message))?;
        Ok(ManuallyDrop::new(sandbox.with_plugins(plugins.iter().cloned())))
    }

    /// A sandbox for whichever plugins come to be in `folder`.
    pub fn start_for_folder(&self, builder: Builder, folder: &Path) -> Result<Sandbox, Failure> {
        if self.first_party {
            return Err(Failure::unusable("--first-party cannot vouch for a whole folder")
                .hint("use it with a command that names the plugin"));
        }
        self.build(builder.registry(registry::for_folder(folder, self.ceiling.as_ref())?))
    }

    /// Loads a plugin, and reports what is wrong with its permissions block.
    pub fn load(&self, folder: &Path) -> Result<Plugin, Failure> {
        let plugin = Plugin::load(folder)?;
        warn_about(&plugin);
        Ok(if self.first_party { plugin.first_party() } else { plugin })
    }

    /// Adds the limits, handlers and context that the flags ask for.
    fn build(&self, builder: Builder) -> Result<Sandbox, Failure> {
        let folder_error = |flag| {
            move |error| {
                Failure::unusable(format!("cannot open the folder {error}"))
                    .hint(format!("give {flag} a folder that exists"))
            }
        };
        let mut builder = (builder.limits(self.limits()).app_version(env!("CARGO_PKG_VERSION")))
            .allow_read(&self.allow_read)
            .map_err(folder_error("--allow-read"))?
            .allow_write(&self.allow_write)
            .map_err(folder_error("--allow-write"))?;
        if let Some(ceiling) = &self.ceiling {
            builder = builder.ceiling(ceiling.clone());
        }
        if let Some(folder) = self.storage.clone().or_else(default_storage) {
            builder = builder.storage(folder);
        }
        let ContextFile { variables, meta, render_purpose: purpose, models } = match &self.context {
            Some(file) => input::json(Some(file), context::EXAMPLE)?,
            None => ContextFile::default(),
        };
        let models = Arc::new(models);
        builder = context::handle(terminal::handle(builder), &models);
        builder = network::handle(builder, &self.allow_net, self.limits().timeout, models);
        Ok(builder.build().with_context(Context { variables, meta, purpose }))
    }
}

pub fn warn_about(plugin: &Plugin) {
    for warning in plugin.warnings() {
        output::warning(&format!("{}/package.json: {warning}", plugin.id()));
    }
}

fn default_storage() -> Option<PathBuf> {
    let data = env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let data = data.or_else(|| Some(env::home_dir()?.join(".local/share")))?;
    Some(data.join("cargo-vendored/plugin-storage"))
}
