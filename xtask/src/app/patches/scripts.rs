//! Finds where a plain install runs patch-package, by reading scripts as a shell would.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::copies::{unknown, without_dots};
use crate::app::discover::enclosing_package;
use crate::app::file;
use crate::app::inputs::InstallInputs;
use crate::app::lockfile::LockfileLayout;
use crate::app::manager::PackageManager;
use crate::app::manifest::AppManifest;
use crate::app::settings;
use crate::app::spec::matches_wildcards;
use crate::app::workspaces::WorkspaceGlobs;
use crate::model::problem::Problem;

pub const DEFAULT_FOLDER: &str = "patches";
const PROGRAM: &str = "patch-package";
/// Programs that take the names of scripts.
const RUNNERS: &[&str] = &[
    "npm",
    "pnpm",
    "yarn",
    "bun",
    "node",
    "run",
    "run-s",
    "run-p",
    "npm-run-all",
    "npm-run-all2",
    "concurrently",
];
/// Programs that only speak of their arguments.
const INERT: &[&str] = &["echo", "printf", "which", "command", "type", "test", "["];

/// One run of patch-package.
#[derive(PartialEq)]
pub struct PatchRun {
    /// The folder whose `node_modules` it patches.
    pub package: PathBuf,
    /// The folder of the patches.
    pub patches: PathBuf,
}

/// The runs that an install makes.
pub fn runs(inputs: &InstallInputs) -> Result<Vec<PatchRun>, Problem> {
    let is_berry = matches!(&inputs.lockfile.layout, LockfileLayout::Graph(it) if it.is_berry);
    let events: &[&str] = match inputs.found.manager {
        PackageManager::Npm => &["dependencies", "install", "prepublish", "prepare"],
        PackageManager::Yarn if is_berry => &["install"],
        PackageManager::Yarn => &["install", "prepublish", "prepare"],
        PackageManager::Pnpm | PackageManager::Bun => &["install", "prepare"],
    };
    let mut runs = Vec::new();
    for folder in &folders_with_scripts(inputs) {
        let Ok(Some(manifest)) = AppManifest::read(folder) else { continue };
        // `preinstall` comes before there is anything to patch.
        let followed = HashSet::from(["preinstall".into()]);
        let mut reader = ScriptReader { manifest: &manifest, folder, followed, runs: &mut runs };
        events.iter().try_for_each(|event| reader.script(event))?;
    }
    if !runs.is_empty() && !is_berry {
        let ignored = settings::ignores_scripts(&inputs.found);
        if ignored.map_err(|why| unknown(why).hint("mend that file"))? {
            runs.clear();
        }
    }
    Ok(runs)
}

/// The app and the packages around it. Any other workspace can step up to the root too, so those
/// count where the root has patches.
fn folders_with_scripts(inputs: &InstallInputs) -> BTreeSet<PathBuf> {
    let root = &inputs.found.root;
    let app = without_dots(&root.join(&inputs.app.path));
    let around = std::iter::successors(Some(&*app), |folder| enclosing_package(folder));
    let others = match &inputs.lockfile.layout {
        _ if !root.join(DEFAULT_FOLDER).is_dir() => Vec::new(),
        LockfileLayout::Folders(it) => {
            it.folders.keys().map(|it| without_dots(&root.join(it))).collect()
        }
        LockfileLayout::Graph(_) => WorkspaceGlobs::of(&inputs.root().manifest).folders(root),
    };
    around.map(Path::to_owned).chain(others).collect()
}

struct ScriptReader<'a> {
    manifest: &'a AppManifest,
    folder: &'a Path,
    followed: HashSet<String>,
    runs: &'a mut Vec<PatchRun>,
}

impl ScriptReader<'_> {
    /// Reads a script, and those that run before and after it.
    fn script(&mut self, name: &str) -> Result<(), Problem> {
        for name in ["pre", "", "post"].map(|prefix| format!("{prefix}{name}")) {
            if let Some(text) = self.manifest.get("scripts").get(&name).text()
                && self.followed.insert(name)
            {
                self.commands(text, self.folder)?;
            }
        }
        Ok(())
    }

    fn commands(&mut self, text: &str, start: &Path) -> Result<(), Problem> {
        let mut current = start.to_owned();
        // An operator needs no spaces around it. One inside quotes changes only that word.
        let spaced = text.replace(['&', '|', ';', '(', ')'], " ; ").replace('\n', "\n ; ");
        let words = shlex::split(&spaced)
            .unwrap_or_else(|| spaced.split_whitespace().map(Into::into).collect());
        for command in words.split(|word| word == ";") {
            let is_keyword =
                |word: &String| ["if", "then", "else", "do", "{", "!"].contains(&&**word);
            match &command[command.iter().take_while(|word| is_keyword(word)).count()..] {
                [program, folder] if program == "cd" => {
                    current = without_dots(&current.join(folder))
                }
                [program, ..] if INERT.contains(&&**program) => {}
                command => self.command(command, &current)?,
            }
        }
        Ok(())
    }

    fn command(&mut self, words: &[String], current: &Path) -> Result<(), Problem> {
        let scripts = self.manifest.get("scripts");
        let mut has_runner = false;
        for (index, word) in words.iter().enumerate() {
            let pattern = word.strip_prefix("npm:").unwrap_or(word);
            let named = scripts.pairs().filter(|(name, _)| matches_wildcards(pattern, name));
            let named = Vec::from_iter(named.filter(|_| has_runner));
            if !named.is_empty() {
                named.iter().try_for_each(|(name, _)| self.script(name))?;
            } else if word.contains(' ') {
                self.commands(word, current)?;
            } else if word.split(['/', '@']).any(|part| part == PROGRAM) {
                self.run(&words[index + 1..], current);
                break;
            } else if word.contains(['.', '/']) {
                self.file(word, current)?;
            }
            has_runner |= RUNNERS.contains(&&**word);
        }
        Ok(())
    }

    /// A file that a command names, and that may start patch-package itself.
    fn file(&mut self, path: &str, current: &Path) -> Result<(), Problem> {
        let is_script = |end: &str| path.ends_with(end) && !path.contains("node_modules/");
        let is_program = [".js", ".cjs", ".mjs", ".ts", ".mts"].into_iter().any(is_script);
        if !(is_program || is_script(".sh")) || !self.followed.insert(format!("./{path}")) {
            return Ok(());
        }
        let text = file::read(&current.join(path)).ok().flatten().unwrap_or_default();
        let is_comment = |line: &str| ["#", "//", "/*", "*"].iter().any(|it| line.starts_with(it));
        let code = Vec::from_iter(text.lines().map(str::trim).filter(|line| !is_comment(line)));
        let code = code.join("\n");
        if !is_program {
            self.commands(&code, current)?;
        } else if code.contains(PROGRAM) && code.contains("patch-dir") {
            return Err(unknown(format!(
                "only running {path} shows which folder it gives {PROGRAM}"
            ))
            .hint(format!("run `{PROGRAM} --patch-dir FOLDER` from the `postinstall` script")));
        } else if code.contains(PROGRAM) {
            self.run(&[], current);
        }
        Ok(())
    }

    fn run(&mut self, arguments: &[String], current: &Path) {
        let mut folder = DEFAULT_FOLDER;
        let mut arguments = arguments.iter().map(String::as_str);
        while let Some(argument) = arguments.next() {
            match argument {
                "--patch-dir" => folder = arguments.next().unwrap_or(folder),
                "--reverse" | "--help" | "-h" | "--version" | "-v" => return,
                _ => folder = argument.strip_prefix("--patch-dir=").unwrap_or(folder),
            }
        }
        let Some(package) = current.ancestors().find(|it| it.join("package.json").exists()) else {
            return;
        };
        let run =
            PatchRun { package: package.into(), patches: without_dots(&package.join(folder)) };
        if !self.runs.contains(&run) {
            self.runs.push(run);
        }
    }
}
