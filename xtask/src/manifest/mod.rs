//! `registry.toml`: what a person decides.

mod edit;
pub mod names;
mod parse;
mod raw;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use nodejs_semver::Version;

pub use edit::NewLibrary;
pub use parse::check_format;

use crate::output;
use crate::problem::{Problem, closest};

/// The file's name.
pub const FILE: &str = "registry.toml";
/// The newest `format` of `registry.toml` and the lock that this release reads.
pub const FORMAT: u32 = 1;

/// A checked `registry.toml`. Edits give a new value and touch no file.
#[derive(Clone, Debug)]
pub struct Manifest {
    /// The clean text that this was parsed from.
    pub text: String,
    /// The app's package folder, from the project's root.
    pub app_path: PathBuf,
    /// The line that names the app.
    pub app_line: u32,
    /// The bundler's version.
    pub esbuild: Version,
    /// The line that pins the bundler.
    pub esbuild_line: u32,
    /// Platforms whose bundler the cache must hold, such as `darwin-arm64`.
    pub platforms: Vec<String>,
    /// The tarball cache, from the project's root; by default the user's.
    pub cache_path: Option<PathBuf>,
    /// Licences that bundled packages may have; `None` allows any.
    pub licenses: Option<Vec<spdx::Licensee>>,
    /// How old a newly resolved dependency must be, unless the app bounds it.
    pub min_age_days: u32,
    /// By package name.
    pub libraries: BTreeMap<String, Library>,
    /// Advisories that `audit` lets pass for a while.
    pub waivers: Vec<Waiver>,
}

/// One `[libraries.NAME]` table.
#[derive(Clone, Debug)]
pub struct Library {
    /// The npm package's name.
    pub name: String,
    /// The pin.
    pub version: Version,
    /// The line of the pin.
    pub line: u32,
    /// Specifiers that plugins may require; never empty.
    pub modules: Vec<String>,
    /// Whether the library may call `new Function`.
    pub dynamic_code: bool,
    /// Why the app does not use this library.
    pub sandbox_only: Option<String>,
    /// Host globals and built-in modules that a reviewer accepted.
    pub uses: BTreeSet<String>,
    /// Licences accepted for this library alone, as its packages spell them.
    pub licenses: Vec<String>,
    /// Ranges that replace what its packages ask of a dependency, by the dependency's name.
    pub overrides: BTreeMap<String, String>,
    /// The largest bundle allowed, in bytes.
    pub max_size: Option<u64>,
}

/// One `[[waivers]]` table.
#[derive(Clone, Debug)]
pub struct Waiver {
    /// The advisory's GHSA id.
    pub id: String,
    /// The library that it applies to.
    pub library: String,
    /// Why the advisory does not matter here.
    pub reason: String,
    /// The last day on which it applies.
    pub expires: jiff::civil::Date,
    /// The line of its id.
    pub line: u32,
}

impl Manifest {
    /// The library of that name, or an error that lists the known ones.
    pub fn library(&self, name: &str) -> Result<&Library, Problem> {
        self.libraries.get(name).ok_or_else(|| {
            let known = self.libraries.keys();
            let hint = match closest(name, known.clone().map(String::as_str)) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None if self.libraries.is_empty() => "add it with `cargo vendored add`".into(),
                None => {
                    format!("it has {}; add another with `cargo vendored add`", output::list(known))
                }
            };
            Problem::unable("unknown-library", format!("{FILE} has no library `{name}`")).hint(hint)
        })
    }
}

impl Library {
    /// The specifier that `entry.js` stands in for: the package's name, or else the first module.
    pub fn main_module(&self) -> &str {
        self.modules.iter().find(|module| **module == self.name).unwrap_or(&self.modules[0])
    }
}
