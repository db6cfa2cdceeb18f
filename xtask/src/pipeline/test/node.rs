//! Runs the suites in Node against the unbundled packages, which shows that their expectations are
//! the libraries' own. Nothing is sandboxed here.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use rayon::prelude::*;
use wait_timeout::ChildExt;

use super::outcome::{ENDLESS, MEND_SUITE, SuiteOutcome, TestCounts, missing_suite};
use super::scope::DueSuites;
use crate::model::code::ProblemCode;
use crate::model::paths;
use crate::model::problem::{Problem, Problems};
use crate::pipeline::progress::{Progress, ShownTask};
use crate::pipeline::resolve::DependencyTree;
use crate::pipeline::scratch::ScratchFolder;

/// Node's own `--test-timeout` cannot stop a loop in the process that it runs in.
const DEADLINE: Duration = Duration::from_secs(30);

/// Installs `trees` and runs `suites`. Gives the counts of each suite that exists, and every
/// problem.
pub fn in_node(
    trees: &[DependencyTree],
    suites: &DueSuites,
    progress: &dyn Progress,
) -> Result<(BTreeMap<String, TestCounts>, Vec<Problem>), Problems> {
    let mut scratch = install(trees)?;
    let (mut runnable, mut problems) = (Vec::new(), Vec::new());
    for (name, source) in suites {
        match source {
            Some(source) => {
                scratch.write(&paths::suite(name), source)?;
                runnable.push(name);
            }
            None => problems.push(missing_suite(name)),
        }
    }
    let outcomes = runnable.into_par_iter().map(|name| {
        let _task = ShownTask::start(progress, "Testing", name);
        run_one(scratch.path(), name).map(|outcome| (name, outcome))
    });
    let mut counts = BTreeMap::new();
    for (name, outcome) in Problems::collect(outcomes.collect::<Vec<_>>())? {
        counts.insert(name.clone(), outcome.counts);
        problems.extend(outcome.problems);
    }
    Ok((counts, problems))
}

/// Each library gets its own tree, and a link at the top through which suites and dependents find
/// it: one instance, as in the sandbox.
pub fn install(trees: &[DependencyTree]) -> Result<ScratchFolder, Problem> {
    let mut scratch = ScratchFolder::new()?;
    for (index, tree) in trees.iter().enumerate() {
        scratch.install(&format!("{index}/"), tree, |_| true)?;
        let package = format!("node_modules/{}", tree.root.name);
        let (real, link) =
            (scratch.path().join(format!("{index}/{package}")), scratch.path().join(package));
        let parent = link.parent().map_or(Ok(()), fs::create_dir_all);
        parent
            .and_then(|()| std::os::unix::fs::symlink(real, &link))
            .map_err(|error| Problem::io("create", &link, error))?;
    }
    Ok(scratch)
}

fn run_one(folder: &Path, library: &str) -> Result<SuiteOutcome, Problem> {
    let file = paths::suite(library);
    let log = folder.join(format!("{file}.log"));
    let status = node(folder, &file, &log).map_err(|error| {
        Problem::unable(ProblemCode::Node, format!("could not run Node: {error}"))
            .hint("install Node 20.19 or later, or leave out `--node`")
    })?;
    let Some(status) = status else {
        let message = format!("{file} did not finish in Node within {DEADLINE:?}");
        let problem = Problem::refused(ProblemCode::Suite, message).hint(ENDLESS);
        return Ok(SuiteOutcome::unfinished(problem));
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
    let counts = TestCounts {
        passed: count("pass"),
        failed: count("fail") + count("cancelled"),
        skipped: count("skipped") + count("todo"),
    };
    if status.success() {
        return Ok(SuiteOutcome::finished(library, counts, Vec::new()));
    }
    let message =
        format!("{file} failed in Node\n{}{}", failures(&report), String::from_utf8_lossy(&errors));
    Ok(SuiteOutcome {
        counts,
        problems: vec![Problem::refused(ProblemCode::Suite, message).hint(MEND_SUITE)],
    })
}

/// Runs a suite, with its output in `log` and its errors beside that. `None` if it had to be
/// killed.
fn node(folder: &Path, file: &str, log: &Path) -> io::Result<Option<ExitStatus>> {
    let mut child = Command::new("node")
        .args(["--test-reporter=tap", file])
        .current_dir(folder)
        .env("NODE_ENV", "production")
        .stdin(Stdio::null())
        .stdout(File::create(log)?)
        .stderr(File::create(log.with_extension("err"))?)
        .spawn()?;
    let status = child.wait_timeout(DEADLINE)?;
    if status.is_none() {
        child.kill()?;
        child.wait()?;
    }
    Ok(status)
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
