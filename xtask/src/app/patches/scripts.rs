//! Finds where the app runs patch-package, by reading its scripts as a shell would.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::copies::{unknown, without_dots};
use crate::app::discover::enclosing_package;
use crate::app::file;
use crate::app::inputs::InstallInputs;
use crate::app::lockfile::LockfileLayout;
use crate::app::manifest::AppManifest;
use crate::app::workspaces::WorkspaceGlobs;
use crate::model::problem::Problem;

pub const DEFAULT_FOLDER: &str = "patches";
const PROGRAM: &str = "patch-package";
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

/// The runs that any script makes. A team that turns install scripts off, or runs patch-package in
/// its build, ships a patched app all the same.
pub fn runs(inputs: &InstallInputs) -> Result<Vec<PatchRun>, Problem> {
    let mut runs = Vec::new();
    for folder in &folders_with_scripts(inputs) {
        let Ok(Some(manifest)) = AppManifest::read(folder) else { continue };
        let mut reader = ScriptReader { read: HashSet::new(), runs: &mut runs };
        for (_, text) in manifest.get("scripts").pairs() {
            reader.commands(text, folder)?;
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
    /// The files that were read already, since they may name each other.
    read: HashSet<PathBuf>,
    runs: &'a mut Vec<PatchRun>,
}

impl ScriptReader<'_> {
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
        for (index, word) in words.iter().enumerate() {
            if word.contains(' ') {
                self.commands(word, current)?;
            } else if word.split(['/', '@']).any(|part| part == PROGRAM) {
                self.run(&words[index + 1..], current);
                break;
            } else if word.contains(['.', '/']) {
                self.file(word, current)?;
            }
        }
        Ok(())
    }

    /// A file that a command names, and that may start patch-package itself.
    fn file(&mut self, path: &str, current: &Path) -> Result<(), Problem> {
        let is_script = |end: &str| path.ends_with(end) && !path.contains("node_modules/");
        let is_program = [".js", ".cjs", ".mjs", ".ts", ".mts"].into_iter().any(is_script);
        let file = current.join(path);
        if !(is_program || is_script(".sh")) || !self.read.insert(without_dots(&file)) {
            return Ok(());
        }
        let text = file::read(&file).ok().flatten().unwrap_or_default();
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
