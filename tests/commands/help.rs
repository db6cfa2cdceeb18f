use std::fs;

use crate::support::project::{Outcome, Project};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/commands.md");
const INTRODUCTION: &str = "# Commands

This page is the output of `--help`. Inside this repository, `cargo xtask vendored` is the same
program as `cargo vendored`. Results go to stdout, progress and errors to stderr. Colour follows the
terminal and `NO_COLOR`.
";

/// Each command's name and `--help`, after the tool's own.
fn helps() -> Vec<(String, String)> {
    let project = Project::empty();
    let overview = project.run("--help").ok().stdout;
    let listed = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let listed = listed.map_while(|line| line.split_whitespace().next());
    let names = [""].into_iter().chain(listed.filter(|name| *name != "help"));
    names
        .map(|name| (name.to_owned(), project.run(&format!("{name} --help")).ok().stdout))
        .collect()
}

#[test]
fn the_reference_is_the_help() {
    let section = |(name, help): (String, String)| {
        let title = format!("cargo vendored {name}");
        let lines: Vec<&str> = help.lines().map(str::trim_end).collect();
        format!("\n## `{}`\n\n```text\n{}\n```\n", title.trim(), lines.join("\n"))
    };
    let page = INTRODUCTION.to_owned() + &helps().into_iter().map(section).collect::<String>();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(PAGE, &page).unwrap();
    }
    let committed = fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    assert!(committed == page, "docs/commands.md is stale; run this test with UPDATE_DOCS=1");
}

#[test]
fn completions_know_the_flags() {
    let project = Project::empty();
    for shell in ["bash", "zsh", "fish"] {
        project.run(&format!("completions {shell}")).ok().prints(&["update-engine"]);
    }
}

#[test]
fn bash_completes_cargo_vendored_and_leaves_the_rest_to_cargo() {
    let script = Project::empty().run("completions bash").ok().stdout;
    let complete = |command: &str, word: &str| {
        let session = format!(
            "_cargo() {{ COMPREPLY=(from-cargo); }}\n{script}\n\
             COMP_WORDS=(cargo {command} {word}); COMP_CWORD=2\n\
             _cargo_or_vendored cargo {word} {command}; echo $COMPREPLY"
        );
        Outcome::of(std::process::Command::new("bash").args(["-c", &session])).ok().stdout
    };
    assert_eq!(complete("vendored", "gua"), "guardrail\n");
    assert_eq!(complete("build", "--re"), "from-cargo\n");
}

#[test]
fn colour_follows_the_terminal_and_no_color() {
    let project = Project::empty();
    let mut command = project.command("regen");
    assert!(!Outcome::of(&mut command).stderr.contains('\x1b'));
    assert!(Outcome::of(command.env("CLICOLOR_FORCE", "1")).stderr.contains('\x1b'));
    assert!(!Outcome::of(command.env("NO_COLOR", "1")).stderr.contains('\x1b'));
}
