//! Runs esbuild over one tree, and checks what it took in.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;
use xshell::{Shell, cmd};

use super::tree::Tree;
use super::workspace::{self, Layout, Workspace};
use crate::lock::PackageId;
use crate::problem::Problem;

/// esbuild runs in this subfolder. Stand-ins for Node's built-ins sit one level up, where they lose
/// to a `browser` field or a real package of the same name; `--external` would win over both.
const WORK: &str = "work/";
const STAND_INS: &str = "../node_modules/";
const STUB: &str = "modules.js";

const NODE_BUILTINS: &str = "assert assert/strict async_hooks buffer child_process cluster console \
    constants crypto dgram diagnostics_channel dns dns/promises domain events fs fs/promises http \
    http2 https inspector module net os path path/posix path/win32 perf_hooks process punycode \
    querystring readline readline/promises repl stream stream/consumers stream/promises stream/web \
    string_decoder timers timers/promises tls tty url util util/types v8 vm worker_threads zlib";

const FLAGS: &[&str] = &[
    "--bundle",
    "--format=cjs",
    "--platform=browser",
    // Packages use this condition for browsers without a DOM.
    "--conditions=worker",
    "--target=es2022",
    "--supported:dynamic-import=false",
    // Libraries read `constructor.name`, which renaming would change.
    "--keep-names",
    "--legal-comments=inline",
    "--resolve-extensions=.js,.json,.mjs,.cjs",
    "--tsconfig-raw={}",
    "--external:node:*",
    "--log-level=error",
    "--log-limit=5",
    "--color=false",
    "--outfile=bundle.js",
    "--metafile=meta.json",
];

/// A tree on disk, ready to be bundled.
pub struct Esbuild<'a> {
    binary: &'a Path,
    tree: &'a Tree,
    workspace: Workspace,
    layout: Layout,
    own_files: BTreeSet<String>,
}

/// One script, and what went into it.
pub struct Bundle {
    pub text: String,
    /// The files that left code in it, by package.
    pub inputs: BTreeMap<PackageId, BTreeSet<String>>,
    /// The files given to [`Esbuild::add`] that it read.
    pub own_inputs: BTreeSet<String>,
    /// The specifiers that it leaves to the outer `require`.
    pub imports: BTreeSet<String>,
}

impl<'a> Esbuild<'a> {
    pub fn new(binary: &'a Path, tree: &'a Tree) -> Result<Self, Problem> {
        let mut workspace = Workspace::new()?;
        let layout = workspace.install(WORK, tree, can_be_imported)?;
        for name in NODE_BUILTINS.split(' ') {
            let stand_in = format!("module.exports = require(\"node:{name}\");\n");
            workspace.write(&format!("node_modules/{name}.js"), stand_in)?;
        }
        Ok(Self { binary, tree, workspace, layout, own_files: BTreeSet::new() })
    }

    /// Adds a file of the library's own folder, by its path from the project's root.
    pub fn add(&mut self, path: &str, text: &str) -> Result<(), Problem> {
        self.own_files.insert(path.to_owned());
        self.workspace.write(&format!("{WORK}{path}"), text)
    }

    /// Bundles a lazy map from each specifier to what it is paired with here.
    pub fn bundle(&mut self, modules: &BTreeMap<&str, String>) -> Result<Bundle, Problem> {
        let quote = |text: &str| serde_json::Value::from(text);
        let line = |(key, path): (&&str, &String)| {
            format!("  {}: () => require({}),\n", quote(key), quote(path))
        };
        let stub =
            format!("module.exports = {{\n{}}};\n", modules.iter().map(line).collect::<String>());
        self.workspace.write(&format!("{WORK}{STUB}"), stub)?;

        let folder = self.workspace.path().join(WORK);
        self.run(&folder)?;
        let read = |name: &str| {
            let path = folder.join(name);
            fs::read_to_string(&path).map_err(|error| Problem::io("read", &path, error))
        };
        let meta = serde_json::from_str(&read("meta.json")?);
        let meta = meta
            .map_err(|error| Problem::unable("bundle", format!("esbuild's metafile: {error}")))?;
        self.account(read("bundle.js")?, meta)
    }

    fn run(&self, folder: &Path) -> Result<(), Problem> {
        let unable = |error| Problem::unable("bundle", format!("could not run esbuild: {error}"));
        let shell = Shell::new().map_err(unable)?;
        shell.change_dir(folder);
        let binary = self.binary;
        let outside = self.tree.outside().into_iter().map(|name| format!("--external:{name}"));
        let command = cmd!(shell, "{binary} {STUB} {FLAGS...} {outside...}").env_clear();
        // A run lasts milliseconds, so collecting its garbage early only costs time.
        let output = command.env("GOGC", "800").quiet().ignore_status().output().map_err(unable)?;
        if output.status.success() {
            return Ok(());
        }
        let log = String::from_utf8_lossy(&output.stderr);
        // Its advice is about flags that users cannot set, and a minified line can be megabytes.
        let located = |line: &&str| line.contains("[ERROR]") || line.starts_with("    ");
        let lines =
            log.lines().filter(located).map(|line| line.chars().take(200).collect::<String>());
        let lines: Vec<String> = lines.collect();
        let root = &self.tree.root;
        if lines.is_empty() {
            return Err(Problem::unable(
                "bundle",
                format!("esbuild ended with {} on {root}\n{log}", output.status),
            ));
        }
        Err(Problem::refused(
            "bundle",
            format!("{root} could not be bundled\n{}", lines.join("\n")),
        )
        .hint(
            "check `modules` and entry.js; many packages have a subpath that is made for browsers",
        ))
    }

    /// Traces every input to a locked package or the library's own folder.
    fn account(&self, text: String, meta: Metafile) -> Result<Bundle, Problem> {
        let mut bundle = Bundle {
            text,
            inputs: BTreeMap::new(),
            own_inputs: BTreeSet::new(),
            imports: BTreeSet::new(),
        };
        let output = meta.outputs.into_values().next().unwrap_or_default();
        for name in
            meta.inputs.keys().filter(|name| *name != STUB && !name.starts_with("(disabled):"))
        {
            // An import with attributes is listed as `file.json with { type: 'json' }`.
            let path = name.split(" with {").next().unwrap_or(name);
            if let Some((id, path)) = workspace::owner(&self.layout, path) {
                if output.inputs.get(name).is_some_and(|input| input.bytes_in_output > 0) {
                    bundle.inputs.entry(id.clone()).or_default().insert(path.to_owned());
                }
            } else if self.own_files.contains(path) {
                bundle.own_inputs.insert(path.to_owned());
            } else if !path.starts_with(STAND_INS) && !path.starts_with("<data:") {
                let root = &self.tree.root;
                let message = format!(
                    "{root} imports {path}, which is outside its locked packages and its own folder"
                );
                return Err(Problem::refused("bundle", message));
            }
        }
        bundle.imports = output.imports.into_iter().map(|import| import.path).collect();
        Ok(bundle)
    }
}

/// Types, source maps and documents are most of a tarball, and never reach a bundle.
pub fn can_be_imported(path: &str) -> bool {
    let extension = Path::new(path).extension().map(|extension| extension.to_str());
    matches!(extension, None | Some(Some("js" | "json" | "mjs" | "cjs")))
}

#[derive(Deserialize)]
struct Metafile {
    inputs: BTreeMap<String, IgnoredAny>,
    outputs: BTreeMap<String, Output>,
}

#[derive(Default, Deserialize)]
struct Output {
    imports: Vec<Import>,
    inputs: BTreeMap<String, Input>,
}

#[derive(Deserialize)]
struct Import {
    path: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Input {
    bytes_in_output: u64,
}
