//! Hosts that fork, that can start no thread, or whose workers are not caught before `main`.
//!
//! Each test runs its host in a process of its own, since each changes the whole process.
#![cfg(target_os = "linux")]

use std::process::Command;
use std::{env, fs};

use futures_lite::future::block_on;
use sandbox_runtime::{Error, Plugin, Sandbox};
use serde_json::Value;

const ROLE: &str = "HOST_TEST_ROLE";

/// True in the child. In the parent it runs the test `name` again as that child, which must pass.
fn is_own_process(name: &str, variables: &[(&str, &str)]) -> bool {
    if env::var_os(ROLE).is_some() {
        return true;
    }
    let mut child = Command::new(env::current_exe().unwrap());
    child.args([name, "--exact", "--test-threads=1"]).env(ROLE, "host").envs(variables.to_vec());
    let output = child.output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains("1 passed"), "{output:?}");
    false
}

fn plugin() -> Plugin {
    let folder = tempfile::tempdir().unwrap();
    let source = "exports.activate = () => {};
        exports.templateTags = [
          { name: 'echo', run: (context, value) => value },
          { name: 'ask', run: (context) => context.util.nodeOS() },
        ];";
    fs::write(folder.path().join("package.json"), "{}").unwrap();
    fs::write(folder.path().join("index.js"), source).unwrap();
    Plugin::load(folder.path()).unwrap()
}

#[test]
fn a_child_of_fork_has_workers_of_its_own() {
    if !is_own_process("a_child_of_fork_has_workers_of_its_own", &[]) {
        return;
    }
    let (sandbox, plugin) = (Sandbox::builder().build(), plugin());
    let echoes = move |sandbox: &Sandbox, plugin: &Plugin, who: &str| {
        (0..500).map(|call| format!("{who} {call}")).all(|text| {
            sandbox.run_tag(plugin, "echo", &[text.as_str().into()]).is_ok_and(|echo| echo == text)
        })
    };
    let through_spawn = |who: &'static str| {
        let plugin = plugin.clone();
        block_on(sandbox.spawn(move |sandbox| echoes(sandbox, &plugin, who)))
    };
    assert!(through_spawn("before"));
    let (sink, events) = std::sync::mpsc::channel();
    let resident = sandbox.activate(&plugin, Value::Null, move |it| drop(sink.send(it))).unwrap();
    // As in any program that forks, the other threads must not be holding a lock just then.
    std::thread::sleep(std::time::Duration::from_millis(300));

    // SAFETY: the child leaves through `_exit`, and glibc keeps its allocator usable after `fork`.
    let child = unsafe { libc::fork() };
    if child == 0 {
        let is_right = echoes(&sandbox, &plugin, "child")
            && through_spawn("child")
            && matches!(resident.emit("ping", &Value::Null), Err(Error::Forked))
            && matches!(resident.reload(&plugin), Err(Error::Forked));
        drop((resident, sandbox));
        // SAFETY: `_exit` has no precondition.
        unsafe { libc::_exit(i32::from(!is_right)) };
    }
    assert!(echoes(&sandbox, &plugin, "parent"));
    let mut status = -1;
    // SAFETY: the pointer is valid for the call.
    unsafe { libc::waitpid(child, &mut status, 0) };
    assert_eq!(status, 0);
    assert!(echoes(&sandbox, &plugin, "after"));
    assert_eq!(events.try_iter().count(), 1, "the parent's resident was only activated");
}

#[test]
fn a_thread_that_cannot_start_is_an_error() {
    // No system can give a thread this much stack.
    let stack = [("RUST_MIN_STACK", "1000000000000000000")];
    if !is_own_process("a_thread_that_cannot_start_is_an_error", &stack) {
        return;
    }
    let (sandbox, plugin) = (Sandbox::builder().build(), plugin());
    let own = plugin.clone();
    for outcome in [
        sandbox.run_tag(&plugin, "ask", &[]).map(drop),
        sandbox.activate(&plugin, Value::Null, drop).map(drop),
        block_on(sandbox.spawn(move |sandbox| sandbox.run_tag(&own, "echo", &[]).map(drop))),
    ] {
        assert!(matches!(outcome, Err(Error::Spawn(_))), "{outcome:?}");
    }
    assert_eq!(sandbox.run_tag(&plugin, "echo", &["alone".into()]).unwrap(), "alone");
}

/// With musl a worker reaches `main`. Here a script hides its sockets until then, to the same end.
#[test]
fn a_worker_that_reaches_main_starts_no_worker_of_its_own() {
    const NAME: &str = "a_worker_that_reaches_main_starts_no_worker_of_its_own";
    if env::var(ROLE).is_ok_and(|role| role == "missed") {
        // SAFETY: the script put the sockets at 3 and 4, and nothing else uses 0 and 1 meanwhile.
        unsafe { (libc::dup2(3, 0), libc::dup2(4, 1)) };
        let _would_be_served = Sandbox::builder().build().evaluate("a.js", "");
        return;
    }
    if !is_own_process(NAME, &[]) {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let (script, program) = (folder.path().join("worker"), env::current_exe().unwrap());
    let start = format!("exec -a vendored-sandbox-worker {program:?} {NAME} --exact");
    fs::write(&script, format!("#!/bin/bash\n{ROLE}=missed {start} 3<&0 4>&1 </dev/null >&2"))
        .unwrap();
    fs::set_permissions(&script, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    let error =
        Sandbox::builder().worker_executable(script).build().evaluate("a.js", "").unwrap_err();
    assert!(
        matches!(error, Error::Spawn(_)) && error.to_string().contains("run_if_worker"),
        "{error}"
    );
}
