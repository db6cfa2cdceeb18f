//! `--help`, its examples, and the pages of the manual that repeat them.

use std::fs;
use std::path::Path;

use crate::support::{REPOSITORY, Run, Scratch};

const HEADING: &str = "## `sandbox`\n";
const SHARED: &str = "Sandbox options:";

/// Each command line and its `--help`, the program's own first.
fn helps() -> Vec<(String, String)> {
    let scratch = Scratch::new();
    let help = |name: &str| scratch.run(&format!("{name} --help")).ok().stdout;
    let overview = help("");
    let listed = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next());
    let names = [""].into_iter().chain(names).filter(|name| *name != "help");
    names.map(|name| (format!("sandbox {name}").trim().into(), help(name))).collect()
}

#[test]
fn the_reference_ends_with_the_help() {
    let path = format!("{REPOSITORY}/docs/sandbox-commands.md");
    let committed = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let section = |(title, help): (String, String)| {
        // The shared options are shown once.
        let is_shown = |part: &&str| title == "sandbox run" || !part.starts_with(SHARED);
        let help = help.split_inclusive("\n\n").filter(is_shown).collect::<String>();
        let lines: Vec<_> = help.lines().map(str::trim_end).collect();
        format!("## `{title}`\n\n```text\n{}\n```\n", lines.join("\n"))
    };
    let sections: Vec<_> = helps().into_iter().map(section).collect();
    let page = committed.split_once(HEADING).unwrap().0.to_owned() + &sections.join("\n");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return fs::write(path, page).unwrap();
    }
    assert!(committed == page, "{path} is stale; run this test with UPDATE_DOCS=1");
}

fn shell(scratch: &Scratch, line: &str) -> Run {
    let binaries = Path::new(env!("CARGO_BIN_EXE_sandbox")).parent().unwrap();
    Run::of(scratch.program("/bin/sh").env("PATH", binaries).args(["-c", line]))
}

#[test]
fn every_command_has_examples_that_work() {
    let scratch = Scratch::with_examples();
    for (title, help) in helps() {
        let examples = help.split_once("Examples:\n").expect(&title).1;
        // `watch` does not end, and has tests of its own.
        let lines = examples.lines().take_while(|line| !line.is_empty());
        for example in lines.filter(|line| !line.contains("sandbox watch")) {
            shell(&scratch, example.split(" > ").next().unwrap()).ok();
        }
    }
}

/// A `js` or `json` block with a `title` is a file, and a `console` block is commands and output.
#[test]
fn the_guide_to_plugins_shows_real_output() {
    let page = fs::read_to_string(format!("{REPOSITORY}/docs/plugins.md")).unwrap();
    let (scratch, mut commands) = (Scratch::with_examples(), 0);
    for block in page.replace("\r\n", "\n").split("```").skip(1).step_by(2) {
        let (kind, content) = block.split_once('\n').unwrap();
        if let Some((_, file)) = kind.split_once(" title=") {
            scratch.write(file, content);
        } else if kind == "console" {
            for session in content.split("$ ").skip(1) {
                let (command, output) = session.split_once('\n').unwrap();
                let command = command.replace("cargo sandbox", "sandbox") + " 2>&1";
                assert_eq!(shell(&scratch, &command).stdout, output, "{command}");
                commands += 1;
            }
        }
    }
    assert!(commands > 0);
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Scratch::new().run(&format!("completions {shell}")).ok().stdout;
        assert!(script.contains("allow-net"), "{shell}");
    }
}
