//! The gate on `require`. It is Rust, so nothing that a plugin does to prototypes can move it.
//!
//! A module's id says what it is: `sandbox:builtins/path` is the runtime's own, `plugin:lib/a.js`
//! a plugin's file, `bundle:ajv` a library's map of specifiers, and `library:ajv ajv/dist/2020`
//! one entry of that map.

use super::engine::{Returned, TrustedBytecode};
use crate::BUILTIN_MODULES;
use crate::compile::{bundle_file, wrap};
use crate::datum::Thrown;
use crate::plugin::{find_file, join};
use crate::protocol::{LibraryInfo, Setup};

/// Every file of `js/`, without its extension.
static SCRIPTS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/scripts.rs"));

pub(super) fn own_script(name: &str) -> Option<TrustedBytecode> {
    SCRIPTS.iter().find(|(known, _)| *known == name).map(|(_, bytecode)| TrustedBytecode(bytecode))
}

#[derive(Debug, PartialEq)]
pub(super) enum Refusal {
    NotPermitted,
    NotAvailable,
    NoSuchFile,
}

impl Refusal {
    pub(super) fn thrown(&self, specifier: &str) -> Thrown {
        let (message, code) = match self {
            Self::NotPermitted => (
                format!("Module '{specifier}' not permitted by manifest"),
                "SANDBOX_MODULE_NOT_PERMITTED",
            ),
            Self::NotAvailable => (
                format!("Module '{specifier}' not available in sandbox"),
                "SANDBOX_MODULE_NOT_AVAILABLE",
            ),
            Self::NoSuchFile => (
                format!("Cannot find module '{specifier}' in the plugin's folder"),
                "MODULE_NOT_FOUND",
            ),
        };
        Thrown::new(message).code(code).with("moduleName", specifier)
    }
}

impl Setup {
    /// The id of the module that `parent` gets for `specifier`.
    pub(super) fn resolve(&self, parent: &str, specifier: &str) -> Result<String, Refusal> {
        match parent.split_once(':') {
            Some(("sandbox", file)) => {
                let name = join(file, specifier).ok_or(Refusal::NotAvailable)?;
                Ok(format!("sandbox:{name}"))
            }
            Some(("bundle", library)) => {
                self.resolve_for_library(library, specifier).ok_or(Refusal::NotAvailable)
            }
            Some(("plugin", file)) => self.resolve_for_plugin(file, specifier),
            _ => Err(Refusal::NotAvailable),
        }
    }

    fn resolve_for_plugin(&self, parent: &str, specifier: &str) -> Result<String, Refusal> {
        if matches!(specifier.split('/').next(), Some("." | "..")) {
            let file = join(parent, specifier).and_then(|path| find_file(&self.files, &path));
            return file.map(|file| format!("plugin:{file}")).ok_or(Refusal::NoSuchFile);
        }
        if !self.grants.modules.contains(specifier.strip_prefix("node:").unwrap_or(specifier)) {
            return Err(Refusal::NotPermitted);
        }
        let library = self
            .libraries
            .iter()
            .find(|library| library.modules.iter().any(|module| module == specifier));
        builtin(specifier)
            .or_else(|| (specifier == "node:test").then(|| "sandbox:builtins/test".into()))
            .or_else(|| library.map(|library| format!("library:{} {specifier}", library.name)))
            .ok_or(Refusal::NotAvailable)
    }

    fn resolve_for_library(&self, library: &str, specifier: &str) -> Option<String> {
        let owns = |peer: &&String| {
            specifier
                .strip_prefix(*peer)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let peer = self.library(library)?.peers.iter().find(owns);
        builtin(specifier)
            .or_else(|| Some(format!("library:{} {specifier}", self.library(peer?)?.name)))
    }

    pub(super) fn library(&self, name: &str) -> Option<&LibraryInfo> {
        self.libraries.iter().find(|library| library.name == name)
    }

    /// A plugin's file as a wrapper function, or as text when it is JSON.
    pub(super) fn plugin_code(&self, file: &str) -> Option<Returned> {
        let text = self.files.get(file)?;
        if file.ends_with(".json") {
            return Some(Returned::Datum(text.as_str().into()));
        }
        let comment_out_hashbang = if text.starts_with("#!") { "//" } else { "" };
        let source = self.wrap_plugin_file(&format!("{comment_out_hashbang}{text}"));
        Some(Returned::Script { file: file.into(), source })
    }

    fn wrap_plugin_file(&self, text: &str) -> String {
        let source = wrap(", __filename, __dirname", text);
        // The global one is guarded for the libraries' sake, and so cannot be a direct eval.
        let has_eval = self.grants.capabilities.contains(&crate::Capability::Eval);
        if has_eval { format!("(function (eval) {{ return {source} }})") } else { source }
    }

    /// Takes the wrapper out of the column, in a frame on the first line of a plugin's file.
    pub(super) fn with_true_column(&self, frame: &str) -> String {
        let mended = frame.rsplit_once(":1:").and_then(|(place, rest)| {
            self.files.keys().find(|file| {
                place.strip_suffix(*file).is_some_and(|before| before.ends_with(['(', ' ']))
            })?;
            let digits = rest.trim_end_matches(')');
            let column =
                digits.parse::<usize>().ok()?.checked_sub(self.wrap_plugin_file("").find('\n')?)?;
            Some(format!("{place}:1:{}{}", column.max(1), &rest[digits.len()..]))
        });
        mended.unwrap_or_else(|| frame.into())
    }

    /// Lets a `dynamic-code` library generate code, going by the nearest frame with an owner.
    pub(super) fn may_generate_code(
        &self,
        mut callers: impl Iterator<Item = String>,
    ) -> Result<(), Thrown> {
        let caller = callers.find(|file| !file.starts_with("sandbox:") && file != "<input>");
        let bundle = caller.filter(|file| !self.files.contains_key(file));
        let message = match self
            .libraries
            .iter()
            .find(|library| Some(bundle_file(&library.name)) == bundle)
        {
            Some(library) if library.dynamic_code => return Ok(()),
            Some(LibraryInfo { name, .. }) => {
                format!(
                    "Library '{name}' may not generate code — set dynamic-code = true for it in registry.toml"
                )
            }
            None => return self.grants.require(crate::Capability::Eval).map_err(refused_code),
        };
        Err(refused_code(message))
    }
}

fn refused_code(message: String) -> Thrown {
    Thrown::new(message).code("SANDBOX_EVAL_NOT_PERMITTED")
}

fn builtin(specifier: &str) -> Option<String> {
    let name = specifier.strip_prefix("node:").unwrap_or(specifier);
    BUILTIN_MODULES.contains(&name).then(|| format!("sandbox:builtins/{name}"))
}
