//! What the machine refuses is exit status 2, and never a verdict on the project.

use crate::commands::two_libraries;

#[test]
#[cfg(target_os = "linux")]
fn output_that_is_lost_exits_2() {
    let project = two_libraries();
    let commands = "sbom,check,guardrail --format json,audit,status,test,diff left,regen,\
        upgrade left,remove right,add right,completions bash,--help,--version,sbom --help";
    for command in commands.split(',') {
        project.run_after("exec >/dev/full", command).exits(2).says(&["could not write to stdout"]);
    }
    project.set_app(&["left@1.0.0", "right@1.0.0"]);
    project.run_after("exec >/dev/full", "guardrail --format json").exits(2);
    project.run_after("exec 2>/dev/full", "status").exits(2);
    project.run_after("export GITHUB_STEP_SUMMARY=/dev/full", "guardrail --format github").exits(2);
}

#[test]
fn running_out_of_file_handles_is_no_difference() {
    let project = two_libraries();
    let before = project.files();
    let mut codes = Vec::new();
    for limit in (5..30).chain([256]) {
        let outcome = project.run_after(&format!("ulimit -n {limit}"), "check --offline");
        assert!(matches!(outcome.code, 0 | 2), "with {limit}: {}", outcome.stderr);
        assert!(!outcome.stderr.contains("differs") && !outcome.stderr.contains("damaged"));
        codes.push(outcome.code);
    }
    assert_eq!((codes[0], codes[codes.len() - 1]), (2, 0));
    assert!(project.files() == before);
}

#[test]
#[cfg(target_os = "linux")]
fn a_thread_that_cannot_start_is_an_error() {
    let project = two_libraries();
    // Less than the stacks of the pool's threads. One arena keeps the heap out of the count.
    let set_up = "export MALLOC_ARENA_MAX=1; ulimit -v 130000";
    for command in ["check", "status", "audit"] {
        project.run_after(set_up, command).exits(2).says(&["could not start a thread"]);
    }
    // Enough for the pool, and too little for the thread that analyses a bundle.
    let outcome = project.run_after("export MALLOC_ARENA_MAX=1; ulimit -v 500000", "check");
    assert!(!outcome.exits(2).stderr.contains("differs"));
}
