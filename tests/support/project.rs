//! A throwaway project with its own app and loopback registry, driven through the real binary.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use loopback_registry::LoopbackRegistry;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::lock::Lock;
use super::real_packages;

/// The bundler that `init` pins.
pub const ESBUILD: &str = "0.28.2";
/// A second platform on the loopback registry, whose binary never runs.
pub const OTHER_PLATFORM: &str = "plan9-mips";

pub struct Project {
    /// Has a space and an accent in it, as people's folders do.
    pub root: PathBuf,
    pub registry: LoopbackRegistry,
    /// Shared by all tests, so that esbuild is unpacked once; see [`Project::use_empty_cache`].
    pub cache: PathBuf,
    folder: TempDir,
}

/// How a command ended.
#[derive(Debug)]
pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    /// An empty folder. The registry has this machine's real esbuild and nothing else.
    pub fn empty() -> Self {
        let folder = TempDir::new().unwrap();
        let root = folder.path().join("mon projet é");
        fs::create_dir(&root).unwrap();
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
        let project = Self { root, registry: LoopbackRegistry::start(), cache, folder };
        project.publish_bundler(ESBUILD);
        project
    }

    /// Publishes a real esbuild for this machine, and an empty one for [`OTHER_PLATFORM`].
    pub fn publish_bundler(&self, version: &str) {
        let [host, other] = [&host_platform(), OTHER_PLATFORM].map(|p| format!("@esbuild/{p}"));
        real_packages::mirror(&self.registry, &host, version);
        self.registry.publish(&other, version, &[("bin/esbuild", "")], Value::Null);
        let platforms = json!({"optionalDependencies": {host: version, other: version}});
        self.registry.publish("esbuild", version, &[], platforms);
    }

    /// A project after `init`, whose app depends on these `name@version`s.
    pub fn new(app: &[&str]) -> Self {
        let project = Self::empty();
        project.set_app(app);
        project.run("init --app app").ok();
        project
    }

    /// A copy of this repository's own project, with the real packages and no `dist/`.
    pub fn repository() -> Self {
        let project = Self::empty();
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        project.write("registry.toml", fs::read(source.join("registry.toml")).unwrap());
        for folder in ["vendored", "examples/app"] {
            for (path, bytes) in files_under(&source.join(folder)) {
                if !path.starts_with("dist/") && !path.starts_with("node_modules/") {
                    project.write(&format!("{folder}/{path}"), bytes);
                }
            }
        }
        for library in project.lock().libraries.values() {
            for id in library.packages.keys() {
                project.mirror(id);
            }
        }
        project
    }

    /// Publishes the real `name@version`, without its dependencies.
    pub fn mirror(&self, id: &str) {
        let (name, version) = id.rsplit_once('@').unwrap();
        real_packages::mirror(&self.registry, name, version);
    }

    /// Publishes an MIT package whose index.js is `source`; `extra` goes into its package.json.
    pub fn publish(&self, id: &str, source: &str, mut extra: Value) {
        let (name, version) = id.rsplit_once('@').unwrap();
        if extra.get("license").is_none() {
            extra["license"] = "MIT".into();
        }
        let license = format!("The licence of {name}.\n");
        self.registry.publish(name, version, &[("index.js", source), ("LICENSE", &license)], extra);
    }

    /// Publishes packages that export their own version.
    pub fn publish_plain(&self, ids: &[&str]) {
        for id in ids {
            let version = id.rsplit_once('@').unwrap().1;
            self.publish(id, &format!("exports.version = '{version}';"), Value::Null);
        }
    }

    /// Gives the app these exact dependencies, in an npm lockfile.
    pub fn set_app(&self, dependencies: &[&str]) {
        self.set_app_in("app", dependencies);
    }

    /// As [`Project::set_app`], for the app in `folder`.
    pub fn set_app_in(&self, folder: &str, dependencies: &[&str]) {
        let pairs = dependencies.iter().map(|id| id.rsplit_once('@').unwrap());
        let wanted: BTreeMap<_, _> = pairs.collect();
        let manifest = json!({"name": "app", "dependencies": wanted});
        let mut packages = json!({"": manifest});
        for (name, version) in wanted {
            packages[format!("node_modules/{name}")] = json!({"version": version});
        }
        self.write(&format!("{folder}/package.json"), manifest.to_string());
        let lock = json!({"name": "app", "lockfileVersion": 3, "packages": packages});
        self.write(&format!("{folder}/package-lock.json"), lock.to_string());
    }

    /// Replaces a library's suite with one test, in which `assert` is defined.
    pub fn set_suite(&self, library: &str, body: &str) {
        let header =
            "const assert = require('node:assert');\nconst { test } = require('node:test');";
        let suite = format!("{header}\ntest('behaves', async () => {{\n{body}\n}});\n");
        self.write(&format!("vendored/{library}/regression.test.js"), suite);
    }

    pub fn use_empty_cache(&mut self) {
        self.cache = TempDir::new_in(&self.folder).unwrap().keep();
    }

    /// `cargo vendored` with these space-separated arguments, seeing only the loopback registry.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-vendored"));
        command.arg("vendored").args(arguments.split_whitespace()).current_dir(&self.root);
        command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command.env("HOME", self.folder.path()).env("TMPDIR", self.folder.path());
        command.env("CARGO_VENDORED_CACHE", &self.cache);
        command.env("NPM_CONFIG_REGISTRY", self.registry.url());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs a command after the shell commands `set_up`, which may set limits and redirect.
    pub fn run_after(&self, set_up: &str, arguments: &str) -> Outcome {
        let inner = self.command(arguments);
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{set_up}; exec \"$@\""), "sh"]);
        shell.arg(inner.get_program()).args(inner.get_args()).current_dir(&self.root).env_clear();
        Outcome::of(shell.envs(inner.get_envs().filter_map(|(name, value)| Some((name, value?)))))
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        let outcome = Outcome::of(&mut self.command(arguments));
        if arguments == "sbom" && outcome.code == 0 {
            save_sbom_sample(&outcome.stdout);
        }
        outcome
    }

    /// Runs a command that must exit with `code`, and leave every file as it was.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, code: i32) -> Outcome {
        let before = self.files();
        let outcome = self.run(arguments).exits(code);
        assert!(self.files() == before, "`{arguments}` changed a file");
        outcome
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Replaces the first `from` in a file, which must have one.
    #[track_caller]
    pub fn edit(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        assert!(text.contains(from), "{path} has no {from:?}:\n{text}");
        self.write(path, text.replacen(from, to, 1));
    }

    pub fn delete(&self, path: &str) {
        let path = self.root.join(path);
        fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)).unwrap();
    }

    pub fn lock(&self) -> Lock {
        toml::from_str(&self.read("vendored/registry.lock")).unwrap()
    }

    /// The `name@version`s that the lock has for a library.
    pub fn packages(&self, library: &str) -> Vec<String> {
        self.lock().libraries[library].packages.keys().cloned().collect()
    }

    /// Every file of the project.
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        files_under(&self.root)
    }

    /// Makes the project hold exactly these files.
    pub fn restore(&self, files: &BTreeMap<String, Vec<u8>>) {
        fs::remove_dir_all(&self.root).unwrap();
        files.iter().for_each(|(path, bytes)| self.write(path, bytes));
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|b| String::from_utf8(b).unwrap());
        Self { code: output.status.code().unwrap_or(-1), stdout, stderr }
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Each text must be on stdout.
    #[track_caller]
    pub fn prints(self, texts: &[&str]) -> Self {
        for text in texts {
            assert!(self.stdout.contains(text), "no {text:?} in:\n{}", self.stdout);
        }
        self
    }

    /// Each text must be on stderr.
    #[track_caller]
    pub fn says(self, texts: &[&str]) -> Self {
        for text in texts {
            assert!(self.stderr.contains(text), "no {text:?} in:\n{}", self.stderr);
        }
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// CI holds every bill of materials that a test saw to the schema, with `tests/sbom-schema`.
fn save_sbom_sample(document: &str) {
    if let Some(folder) = std::env::var_os("SBOM_SAMPLES") {
        let (_, path) = tempfile::NamedTempFile::new_in(folder).unwrap().keep().unwrap();
        fs::write(path, document).unwrap();
    }
}

/// This machine in npm's words, such as `linux-x64`.
fn host_platform() -> String {
    let system = std::env::consts::OS.replace("macos", "darwin");
    let processor = std::env::consts::ARCH.replace("x86_64", "x64").replace("aarch64", "arm64");
    format!("{system}-{processor}")
}

pub fn files_under(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.file_type().unwrap().is_dir() {
            let below = files_under(&entry.path()).into_iter();
            files.extend(below.map(|(path, bytes)| (format!("{name}/{path}"), bytes)));
        } else {
            files.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    files
}
