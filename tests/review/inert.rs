//! Text from a package or a registry stays text, in every format.

use serde_json::json;

use super::{GHSA, left_and_pad};
use crate::support::project::Outcome;

const PIECES: [&str; 14] = [
    "\n",
    "\r",
    "\n  ",
    "\u{2028}",
    "\u{85}",
    "\u{202e}\u{2066}",
    "\x1b[2J",
    "\u{9b}2J",
    "::notice::x",
    "##[error]x",
    "<img src=x>",
    "[x](y)",
    " | ",
    "\n``````\n",
];

/// Every piece, in three seeded orders, and one command that surely begins a line.
fn hostile() -> String {
    let mut pieces = PIECES.repeat(3);
    fastrand::Rng::with_seed(6).shuffle(&mut pieces);
    pieces.concat() + "\n::notice::x\n"
}

#[track_caller]
fn assert_inert_in_a_log(outcome: &Outcome) {
    for line in outcome.stdout.split('\n').chain(outcome.stderr.split('\n')) {
        let acts = |c: char| c.is_control() || "\u{2028}\u{202e}\u{2066}".contains(c);
        assert!(!line.contains(acts) && !line.contains("##["), "{line:?}");
        let is_ours = line.starts_with("::error file=registry.toml,");
        assert!(is_ours || !line.trim_start().starts_with("::"), "{line:?}");
    }
}

#[track_caller]
fn assert_inert_in_markdown(text: &str) {
    assert!(text.contains(r"\<img src=x\>"), "{text}");
    assert!(!text.contains("<img src=x>") && !text.contains("[x](y)"), "{text}");
    assert!(!text.lines().any(|line| line.starts_with("```")), "{text}");
}

#[test]
fn a_package_cannot_inject_through_a_review() {
    let (project, text) = (left_and_pad(), hostile());
    // The edit in the middle makes the hostile lines context, which begins with a space.
    let source = |n| {
        format!("/*{text}``````\n{n}{text}*/ exports[{}{n}] = 1;", json!(text).to_string() + "+")
    };
    project.publish("left@1.5.0", &source(1), json!({}));
    project.set_suite("left", "assert.ok(require('left'));");
    project.run("upgrade left@1.5.0").ok();
    project.publish(
        "left@2.0.0",
        &source(2),
        json!({"license": text, "scripts": {"install": text}}),
    );
    project.registry.deprecate("left", "2.0.0", &text);

    assert_inert_in_a_log(&project.run("upgrade left --dry-run").exits(1).prints(&["deprecated"]));
    assert_inert_in_a_log(&project.run("diff left").ok().prints(&["\n \\::notice::x\n"]));
    let json = project.run("diff left --format json").ok();
    assert_inert_in_a_log(&json);
    assert_eq!(json.json()["libraries"][0]["packages"][0]["deprecated"], text);

    let markdown = project.run("diff left --format markdown").ok();
    assert_inert_in_a_log(&markdown);
    let fence = "`".repeat(7);
    let parts: Vec<&str> = markdown.stdout.split(&format!("\n{fence}")).collect();
    assert_eq!((parts.len(), parts[4]), (5, "\n\n</details>\n"));
    assert!(parts[1].starts_with("text\n  lib[") && parts[3].starts_with("diff\n"), "{parts:?}");
    assert_inert_in_markdown(parts[0]);
}

#[test]
fn a_registry_cannot_inject_through_an_audit() {
    let (project, text) = (left_and_pad(), hostile());
    project.registry.advise("pad", &format!("{GHSA}{text}"), "high", "*", &text);
    for format in ["text", "json", "github"] {
        let mut command = project.command(&format!("audit --format {format}"));
        assert_inert_in_a_log(&Outcome::of(command.env("GITHUB_STEP_SUMMARY", "job.md")).exits(1));
    }
    assert_inert_in_markdown(&project.read("job.md"));
}
