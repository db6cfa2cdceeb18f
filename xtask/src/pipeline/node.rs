//! Runs the suites in Node against the unbundled packages, which shows that their expectations are
//! the libraries' own. Nothing is sandboxed here.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{io, thread};

use super::suite::{self, Tests};
use super::tree::Tree;
use super::workspace::Workspace;
use super::{Job, Options, Pipeline};
use crate::parallel;
use crate::problem::{Failure, Problem};
use crate::project::paths;

/// Node's own `--test-timeout` cannot stop a loop in the process that it runs in.
const DEADLINE: Duration = Duration::from_secs(30);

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
    let file = paths::suite(library);
    let log = folder.join(format!("{file}.log"));
    let status = node(folder, &file, &log).map_err(|error| {
        Problem::unable("node", format!("could not run Node: {error}"))
            .hint("install Node 20.19 or later, or leave out `--node`")
    })?;
    let Some(status) = status else {
        let message = format!("{file} did not finish in Node within {DEADLINE:?}");
        let problem = Problem::refused("suite", message).hint(suite::ENDLESS);
        return Ok((Tests::default(), Some(problem)));
    };
    let [report, errors] = [log.clone(), log.with_extension("err")]
        .map(|path| fs::read(&path).map_err(|error| Problem::io("read", &path, error)));
    let (report, errors) = (report?, errors?);
    let report = String::from_utf8_lossy(&report);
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
    if status.success() {
        return Ok((tests, tests.emptiness(library)));
    }
    let message =
        format!("{file} failed in Node\n{}{}", failures(&report), String::from_utf8_lossy(&errors));
    Ok((tests, Some(Problem::refused("suite", message))))
}

/// Runs a suite, with its output in `log` and its errors beside that. `None` if it had to be killed.
fn node(folder: &Path, file: &str, log: &Path) -> io::Result<Option<ExitStatus>> {
    let mut child = Command::new("node")
        .args(["--test-reporter=tap", file])
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(File::create(log)?)
        .stderr(File::create(log.with_extension("err"))?)
        .spawn()?;
    let started = Instant::now();
    while started.elapsed() < DEADLINE {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        thread::sleep(Duration::from_millis(5));
    }
    child.kill()?;
    child.wait().map(|_| None)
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
