//! Runs the suites in Node against the unbundled packages, which shows that their expectations are
//! the libraries' own. Nothing is sandboxed here.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use xshell::{Shell, cmd};

use super::suite::{self, Tests};
use super::tree::Tree;
use super::workspace::Workspace;
use super::{Job, Options, Pipeline};
use crate::parallel;
use crate::problem::{Failure, Problem};
use crate::project::paths;

/// Runs these libraries' suites.
pub fn run(
    pipeline: &Pipeline,
    names: &[&String],
) -> Result<(BTreeMap<String, Tests>, Vec<Problem>), Failure> {
    let options = Options::default();
    let job = Job::new(pipeline, &pipeline.project.manifest, &options);
    let mut workspace = install(&job)?;
    let (mut runnable, mut problems) = (Vec::new(), Vec::new());
    for name in names {
        match pipeline.project.read(&paths::suite(name))? {
            Some(source) => {
                runnable.push(workspace.write(&paths::suite(name), source).map(|()| name)?)
            }
            None => problems.push(suite::missing(name)),
        }
    }
    let outcomes = parallel::map(runnable, |name| {
        let _step = job.progress.step("Testing", name);
        run_one(workspace.path(), name).map(|outcome| (name, outcome))
    });
    let mut counts = BTreeMap::new();
    for (name, (tests, problem)) in Failure::collect(outcomes)? {
        counts.insert(name.to_string(), tests);
        problems.extend(problem);
    }
    Ok((counts, problems))
}

/// Each library gets its own tree, and a link at the top through which suites and dependents find
/// it: one instance, as in the sandbox.
fn install(job: &Job) -> Result<Workspace, Failure> {
    let trees =
        parallel::map(job.manifest.libraries.values(), |library| Tree::resolve(job, library));
    let mut workspace = Workspace::new()?;
    for (index, tree) in Failure::collect(trees)?.iter().enumerate() {
        workspace.install(&format!("{index}/"), tree, |_| true)?;
        let package = format!("node_modules/{}", tree.root.name);
        let (real, link) =
            (workspace.path().join(format!("{index}/{package}")), workspace.path().join(package));
        let parent = link.parent().map_or(Ok(()), fs::create_dir_all);
        parent
            .and_then(|()| std::os::unix::fs::symlink(real, &link))
            .map_err(|error| Problem::io("create", &link, error))?;
    }
    Ok(workspace)
}

fn run_one(folder: &Path, library: &str) -> Result<(Tests, Option<Problem>), Problem> {
    let unable = |error| {
        Problem::unable("node", format!("could not run Node: {error}"))
            .hint("install Node 20.19 or later, or leave out `--node`")
    };
    let shell = Shell::new().map_err(unable)?;
    shell.change_dir(folder);
    let file = paths::suite(library);
    let output = cmd!(shell, "node --test-reporter=tap {file}")
        .quiet()
        .ignore_status()
        .output()
        .map_err(unable)?;
    let report = String::from_utf8_lossy(&output.stdout);
    let count = |label: &str| {
        let mut lines = report.lines().rev();
        lines
            .find_map(|line| line.strip_prefix("# ")?.strip_prefix(label)?.trim().parse().ok())
            .unwrap_or(0)
    };
    let tests = Tests {
        passed: count("pass"),
        failed: count("fail") + count("cancelled"),
        skipped: count("skipped") + count("todo"),
    };
    if output.status.success() {
        return Ok((tests, tests.emptiness(library)));
    }
    let message = format!(
        "{file} failed in Node\n{}{}",
        failures(&report),
        String::from_utf8_lossy(&output.stderr)
    );
    Ok((tests, Some(Problem::refused("suite", message))))
}

/// The `not ok` blocks of a TAP report, without Node's own stack frames.
fn failures(report: &str) -> String {
    let mut inside = false;
    let kept = report.lines().filter(|line| {
        inside = line.trim_start().starts_with("not ok") || (inside && line.trim() != "...");
        inside && !line.contains("node:")
    });
    kept.flat_map(|line| [line, "\n"]).collect()
}
