//! A template gives the text that Insomnia gives, or an error.
//!
//! Answers from real nunjucks are committed in `templates/answers.jsonl`. With Node 20, after `npm ci`:
//!
//! - `cargo test --test templates -- --ignored --nocapture` checks that file, compares many more
//!   generated templates, and counts those that only nunjucks takes;
//! - the same with `RECORD=1` writes the file anew, which a changed generator needs.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use sandbox_runtime::{Context, Error, Plugin, Sandbox};
use serde::Deserialize;

#[derive(Deserialize)]
struct Case {
    template: String,
    /// It uses only the syntax that the manual lists.
    supported: bool,
    /// None when Insomnia fails.
    answer: Option<String>,
}

#[test]
fn templates_give_the_recorded_answers() {
    assert_agrees(&fs::read_to_string(path("answers.jsonl")).unwrap());
}

#[test]
#[ignore = "needs Node 20"]
fn the_recorded_answers_are_those_of_nunjucks() {
    let cases = generate(20_240_229, 400);
    if std::env::var_os("RECORD").is_some() {
        fs::write(path("answers.jsonl"), &cases).unwrap();
    }
    assert!(cases == fs::read_to_string(path("answers.jsonl")).unwrap(), "record them again");
}

#[test]
#[ignore = "needs Node 20"]
fn many_generated_templates_agree_with_nunjucks() {
    assert_agrees(&generate(987_654_321, 50_000));
}

fn assert_agrees(cases: &str) {
    let variables = serde_json::from_slice(&fs::read(path("variables.json")).unwrap()).unwrap();
    let sandbox = Sandbox::builder()
        .build()
        .with_context(Context { variables, ..Context::default() })
        .with_plugins([Plugin::load(path("plugin")).unwrap()]);
    let (mut same, mut both_fail, mut refused) = (0, 0, 0);
    let mut wrong = Vec::new();
    for line in cases.lines() {
        let Case { template, supported, answer } = serde_json::from_str(line).unwrap();
        match (sandbox.render(&template), answer) {
            (Ok(ours), Some(answer)) if ours == answer => same += 1,
            (Err(Error::Template(_)), None) => both_fail += 1,
            (Err(Error::Template(_)), Some(_)) if !supported => refused += 1,
            (ours, answer) => {
                wrong.push(format!("{template:?}\n  nunjucks: {answer:?}\n  ours: {ours:?}"))
            }
        }
    }
    println!("{same} give the same text, {both_fail} fail in both, {refused} fail only here");
    assert!(wrong.is_empty(), "{} differ:\n{}", wrong.len(), wrong.join("\n"));
    assert!(same > both_fail && both_fail > refused && refused > 0, "the generator is lopsided");
}

fn generate(seed: u32, count: u32) -> String {
    let mut node = Command::new("node");
    node.arg(path("generate.js")).args([seed, count].map(|number| number.to_string()));
    let output = node.output().expect("Node is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn path(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/templates").join(name)
}
