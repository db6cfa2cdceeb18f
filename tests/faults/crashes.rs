use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::process::Command;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use loopback_registry::Fault;

use crate::commands::{LOCK, two_libraries};
use crate::support::project::{Outcome, Project};

type Files = BTreeMap<String, Vec<u8>>;

const STAGING: &str = "vendored/.staging";
const JOURNAL: &str = "vendored/.staging/journal.json";

/// `KILLS=200` runs the long version.
#[test]
fn a_kill_at_any_moment_leaves_the_old_state_or_the_new() {
    let kills: usize = std::env::var("KILLS").map_or(16, |count| count.parse().unwrap());
    let project = two_libraries();
    project.publish_plain(&["own@1.0.0"]);
    let whole = project.files();
    project.edit("registry.toml", "\"1.0.0\"", "\"1.5.0\"");
    let edited = project.files();
    let mut random = fastrand::Rng::with_seed(8);
    for (command, old) in [
        ("upgrade --all", &whole),
        ("add own --sandbox-only why", &whole),
        ("remove left", &whole),
        ("regen", &edited),
    ] {
        project.restore(old);
        let started = Instant::now();
        project.run(command).ok();
        let (duration, new) = (started.elapsed(), project.files());
        for (awaited, expected) in [(STAGING, old), (JOURNAL, &new)] {
            project.restore(old);
            kill_inside_commit(&project, command, awaited);
            assert!(project.root.join(STAGING).exists(), "`{command}` was not inside a commit");
            assert_eq!(project.root.join(JOURNAL).exists(), awaited == JOURNAL, "`{command}`");
            project.run("guardrail").ok();
            assert!(project.files() == *expected, "`{command}`, killed once it had {awaited}");
        }
        for round in 0..kills / 4 {
            project.restore(old);
            // The commit is a sliver of the run, so half of the kills wait for it.
            let (awaited, span) = match round % 4 {
                0 => (STAGING, Duration::from_millis(2)),
                1 => (JOURNAL, Duration::from_micros(500)),
                _ => ("vendored", duration),
            };
            kill(&project, command, awaited, span.mul_f64(random.f64()));
            project.run("guardrail").ok();
            let found = project.files();
            assert!(found == *old || found == new, "`{command}` left {:?}", found.keys());
        }
    }
}

/// Kills `command` the first time that it reads the lock while `awaited` exists. A commit reads the
/// lock as it stages it, and again just before it replaces it. Here the lock is a named pipe, so the
/// command waits at each read, however the machine schedules it.
fn kill_inside_commit(project: &Project, command: &str, awaited: &str) {
    let (path, text) = (project.root.join(LOCK), project.read(LOCK));
    let new_pipe = || {
        fs::remove_file(&path).unwrap();
        Outcome::of(Command::new("mkfifo").arg(&path)).ok();
    };
    new_pipe();
    let mut child = project.command(command).spawn().unwrap();
    loop {
        // Opening a pipe for writing ends when the command opens it for reading.
        let ((sender, opened), pipe) = (mpsc::channel(), path.clone());
        thread::spawn(move || sender.send(File::options().write(true).open(pipe).unwrap()));
        let mut pipe = loop {
            assert!(child.try_wait().unwrap().is_none(), "`{command}` ended before {awaited}");
            if let Ok(pipe) = opened.recv_timeout(Duration::from_millis(100)) {
                break pipe;
            }
        };
        if project.root.join(awaited).exists() {
            child.kill().unwrap();
            child.wait().unwrap();
            break;
        }
        // Each read gets a pipe of its own, so that none sees the text twice.
        new_pipe();
        pipe.write_all(text.as_bytes()).unwrap();
    }
    project.delete(LOCK);
    project.write(LOCK, text);
}

fn kill(project: &Project, command: &str, awaited: &str, delay: Duration) {
    let mut child = project.command(command).spawn().unwrap();
    while !project.root.join(awaited).exists() && child.try_wait().unwrap().is_none() {
        thread::yield_now();
    }
    thread::sleep(delay);
    child.kill().unwrap();
    child.wait().unwrap();
}

/// Leaves `upgrade left` stopped between its journal and its moves, and gives the state that it
/// was making.
fn stop_inside_commit(project: &Project) -> Files {
    let old = project.files();
    project.run("upgrade left").ok();
    let new = project.files();
    project.restore(&old);
    // A link that leads nowhere reads as a missing folder, and cannot be created as one.
    project.delete("vendored/dist");
    std::os::unix::fs::symlink("nowhere", project.root.join("vendored/dist")).unwrap();
    project.run("upgrade left").exits(2);
    assert!(project.root.join(JOURNAL).exists());
    project.delete("vendored/dist");
    new
}

#[test]
fn the_next_command_finishes_a_commit_and_keeps_later_edits() {
    let project = two_libraries();
    let old = project.files();
    let new = stop_inside_commit(&project);
    project.run("check").ok();
    assert!(project.files() == new);

    project.restore(&old);
    stop_inside_commit(&project);
    project.edit("registry.toml", "format = 1", "format = 1 # edited meanwhile");
    project.run("regen").ok().says(&["kept registry.toml"]);
    assert!(project.read("registry.toml").contains("edited meanwhile"));
    project.run("check").ok();
}

#[test]
fn a_staging_folder_that_came_with_the_checkout_is_never_finished() {
    let project = two_libraries();
    stop_inside_commit(&project);
    project.run_after("cp -a vendored/.staging ../copy", "--version").ok();
    project.delete(STAGING);
    project.run("regen").ok();
    // A real commit, copied with its seal and its times; and a link to one that is sealed.
    let other = two_libraries();
    stop_inside_commit(&other);
    let link = format!("ln -s '{}'", other.root.join(STAGING).display());
    for plant in ["cp -a ../copy", &link] {
        project.run_after(&format!("{plant} {STAGING}"), "--version").ok();
        let state = || ["registry.toml", LOCK, JOURNAL].map(|path| project.read(path));
        let before = state();
        for command in ["check", "guardrail", "status", "sbom", "audit", "test", "diff left"] {
            project.run(command).ok();
            assert_eq!(state(), before, "`{command}`");
        }
        for command in ["regen", "regen --locked", "upgrade right", "remove right", "init"] {
            project.run(command).exits(2).says(&["not written by this tool", "delete vendored/"]);
            assert_eq!(state(), before, "`{command}`");
        }
        project.delete(STAGING);
    }
    project.write("vendored/.staging/0", "no journal");
    project.refuses("check", 0);
}

/// A limit on file size makes writes fail part-way, as a full disk does.
#[test]
fn a_write_that_fails_changes_nothing() {
    let project = two_libraries();
    project.edit("registry.toml", "format = 1", &format!("format = 1\n# {}", "x".repeat(100_000)));
    let before = project.files();
    project.run_after("trap '' XFSZ; ulimit -f 64", "upgrade left").exits(2).says(&[
        "could not write",
        "registry.toml",
        "free some space",
    ]);
    assert!(project.files() == before);
    project.run("upgrade left").ok();
}

#[test]
fn a_cut_download_changes_nothing() {
    let project = two_libraries();
    project.publish(
        "right@1.1.0",
        &format!("exports.version = '{}';", project.registry.url()),
        serde_json::Value::Null,
    );
    project.registry.fail("1.1.0.tgz", usize::MAX, Fault::Cut);
    project.refuses("upgrade right@1.1.0", 2);
    project.registry.clear_faults();
    project.run("upgrade right@1.1.0").ok();
}

#[test]
fn a_damaged_cache_is_named_offline_and_otherwise_mended() {
    let mut project = two_libraries();
    project.use_empty_cache();
    project.run("check").ok();
    let damage = |folder: &str| {
        for entry in fs::read_dir(project.cache.join(folder)).unwrap() {
            fs::write(entry.unwrap().path(), "#!/bin/sh\nexit 7").unwrap();
        }
    };
    damage("local");
    project.refuses("check --offline", 0);
    damage("tarballs");
    project.refuses("check --offline", 2).says(&["left@1.0.0 is damaged", "@esbuild/"]);
    project.refuses("check", 0);
}

#[test]
fn commands_at_once_take_turns() {
    let project = two_libraries();
    project.publish_plain(&["own@1.0.0"]);
    let commands = [
        "upgrade left",
        "check",
        "upgrade right",
        "guardrail",
        "add own --sandbox-only why",
        "regen",
    ];
    thread::scope(|scope| {
        for command in commands {
            scope.spawn(|| project.run(command).ok());
        }
    });
    project.run("check").ok();
    let lock = project.read(LOCK);
    assert!(["left@2.0.0", "right@2.0.0", "own@1.0.0"].iter().all(|id| lock.contains(id)));
}

#[test]
fn the_next_build_deletes_only_abandoned_scratch_folders() {
    let project = two_libraries();
    let marked = |name: &str| format!("../cargo-vendored-{name}/.cargo-vendored-scratch");
    let files = [marked("abandoned"), marked("busy"), "../cargo-vendored-notes/mine".into()];
    files.iter().for_each(|path| project.write(path, ""));
    let busy = File::open(project.root.join("../cargo-vendored-busy")).unwrap();
    busy.lock().unwrap();
    project.run("regen").ok();
    assert_eq!(files.map(|path| project.root.join(path).exists()), [false, true, true]);
}
