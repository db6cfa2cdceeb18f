//! The files of a git revision, read without touching the working tree or the index.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::model::code::ProblemCode;
use crate::model::paths::VENDORED;
use crate::model::problem::Problem;

/// With these, a checkout takes every file, runs no hook, and writes nothing in the repository.
const CHECKOUT_SETTINGS: [&str; 6] = [
    "core.sparseCheckout=false",
    "submodule.recurse=false",
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "core.splitIndex=false",
    "checkout.workers=0",
];

/// Endings of code and media. No package manager takes a version, a setting or a patch from such a
/// file, and they are most of a large repository.
const UNREAD_ENDINGS: &str = "js jsx cjs mjs ts tsx cts mts vue svelte map snap css scss less html \
    md mdx svg png jpg jpeg gif webp ico woff woff2 ttf mp4 pdf zip wasm rs go py rb php java kt \
    swift cs c cc cpp h";

/// A commit of the repository that holds a project.
pub struct Revision {
    git_folder: PathBuf,
    commit: String,
    /// From the repository's root to the project's.
    project_folder: PathBuf,
    /// From the repository's root to the project's `vendored/`, which may be a link.
    vendored: PathBuf,
}

impl Revision {
    /// The commit that git takes `name` for, in the repository around `root`.
    pub fn find(root: &Path, name: &str) -> Result<Self, Problem> {
        let ask = |question: &[&str]| run(git(root).arg("rev-parse").args(question));
        let git_folder = ask(&["--absolute-git-dir"]).map_err(|problem| {
            problem.hint("`--base` needs git on the PATH, and a project inside a git repository")
        })?;
        let resolve = |name: &str| {
            let found = ask(&["--verify", "--quiet", "--end-of-options", name]).ok();
            found.filter(|hash| hash.bytes().all(|it| it.is_ascii_hexdigit()))
        };
        // In one step, a name such as `:/text` would take the suffix for a part of its text.
        let Some(commit) = resolve(name).and_then(|it| resolve(&format!("{it}^{{commit}}"))) else {
            let hint = match ask(&["--is-shallow-repository"])?.as_str() {
                "true" => {
                    "this clone is shallow: run `git fetch --unshallow`, or in GitHub Actions \
                    give the checkout `fetch-depth: 0`"
                }
                _ => {
                    "name one commit, branch or tag, such as `origin/main`; `git fetch` brings in \
                    those that this clone lacks"
                }
            };
            let message = format!("this repository has no commit `{name}`");
            return Err(Problem::unable(ProblemCode::Git, message).hint(hint));
        };
        let project_folder = PathBuf::from(ask(&["--show-prefix"])?);
        let top = ask(&["--show-toplevel"])?;
        let real = root.join(VENDORED).canonicalize().ok();
        let real = real.and_then(|real| Some(real.strip_prefix(top).ok()?.to_owned()));
        let vendored = real.unwrap_or_else(|| project_folder.join(VENDORED));
        Ok(Self { git_folder: git_folder.into(), commit, project_folder, vendored })
    }

    /// Writes the commit's files below `scratch`, and gives the project's folder there. It takes them
    /// from the whole repository, since the app, its workspace and its patches can be anywhere in it.
    pub fn check_out(&self, scratch: &Path) -> Result<PathBuf, Problem> {
        let tree = scratch.join("tree");
        fs::create_dir(&tree).map_err(|error| Problem::io("write", &tree, error))?;
        let in_scratch = |arguments: &[&str]| {
            let mut command = git(&tree);
            command.env("GIT_DIR", &self.git_folder).env("GIT_WORK_TREE", &tree);
            command.env("GIT_INDEX_FILE", scratch.join("index")).env("GIT_LFS_SKIP_SMUDGE", "1");
            command.args(CHECKOUT_SETTINGS.iter().flat_map(|it| ["-c", it])).args(arguments);
            command
        };
        run(&mut in_scratch(&["read-tree", &self.commit]))?;
        let all = run(&mut in_scratch(&["ls-files", "-z"]))?;
        let wanted = all.split_terminator('\0').filter(|path| self.may_be_read(path));
        // Code that an app's script runs can decide whether patch-package's files apply. Git
        // fails where it finds none.
        let search = ["grep", "--cached", "-lzIF", "patch-package", "--", "*js", "*ts"];
        let scripts = all.contains(".patch\0").then(|| run(&mut in_scratch(&search)).ok());
        let scripts = scripts.flatten().unwrap_or_default();
        let wanted = wanted.chain(scripts.split_terminator('\0'));
        let list = scratch.join("wanted");
        let listed = fs::write(&list, String::from_iter(wanted.flat_map(|path| [path, "\0"])))
            .and_then(|()| File::open(&list))
            .map_err(|error| Problem::io("write", &list, error))?;
        run(in_scratch(&["checkout-index", "--force", "-z", "--stdin"]).stdin(listed))?;
        Ok(tree.join(&self.project_folder))
    }

    fn may_be_read(&self, path: &str) -> bool {
        let name = path.rsplit('/').next().unwrap_or(path);
        let ending = name.rsplit_once('.').filter(|_| !name.starts_with('.')).map(|it| it.1);
        let is_unread = UNREAD_ENDINGS.split(' ').any(|unread| Some(unread) == ending);
        // A name that is not UTF-8 was garbled on its way here, and no setting can spell it.
        !path.contains(char::REPLACEMENT_CHARACTER)
            && (!is_unread || Path::new(path).starts_with(&self.vendored))
    }
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(folder);
    command
}

/// What git prints, without the last line break.
fn run(command: &mut Command) -> Result<String, Problem> {
    let why = match command.output() {
        Ok(output) if output.status.success() => {
            return Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').to_owned());
        }
        Ok(output) => String::from_utf8_lossy(&output.stderr).trim_end().to_owned(),
        Err(error) => error.to_string(),
    };
    Err(Problem::unable(ProblemCode::Git, format!("git failed: {why}"))
        .hint("mend what git reports, then run the command again"))
}
