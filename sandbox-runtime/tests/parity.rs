//! The built-ins answer as Node 20 does. Each script in `parity/` runs in both.
//!
//! Node's answers are committed in `parity/answers/`, so the sandbox is checked without Node. With Node 20:
//!
//! - `cargo test --test parity -- --ignored` checks those files, and compares many more generated inputs;
//! - the same with `RECORD=1` writes the files anew, which a changed script needs.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use sandbox_runtime::Sandbox;

const SCRIPTS: &[&str] = &[
    "assert",
    "buffer",
    "crypto",
    "events",
    "globals",
    #[cfg(feature = "intl")]
    "intl",
    #[cfg(feature = "intl")]
    MAY_REFUSE,
    "path",
    "process",
    "url",
    "util",
];

/// This script strays into options that the sandbox does not offer. A few of its answers may be the error that says so.
const MAY_REFUSE: &str = "intl-generated";
const REFUSAL: &str = "throws Error ERR_FEATURE_UNAVAILABLE_ON_PLATFORM";

const RECORDED: Inputs = Inputs { seed: 20_240_229, rounds: 24 };
const MANY: Inputs = Inputs { seed: 987_654_321, rounds: 400 };

/// What a script's generators make.
#[derive(Clone, Copy)]
struct Inputs {
    seed: u32,
    rounds: u32,
}

/// Questions, each with its answer.
type Answers = Vec<(String, String)>;

#[test]
fn the_sandbox_gives_nodes_recorded_answers() {
    assert_same(|script| (recorded(script), in_sandbox(script, RECORDED)));
}

#[test]
#[ignore = "needs Node 20"]
fn the_recorded_answers_are_nodes() {
    assert_same(|script| {
        let answers = in_node(script, RECORDED);
        if std::env::var_os("RECORD").is_some() {
            let lines = answers.iter().map(|(question, answer)| format!("{question}\t{answer}\n"));
            fs::write(answers_path(script), lines.collect::<String>()).unwrap();
        }
        (answers, recorded(script))
    });
}

#[test]
#[ignore = "needs Node 20"]
fn the_sandbox_agrees_with_node_on_many_inputs() {
    assert_same(|script| (in_node(script, MANY), in_sandbox(script, MANY)));
}

#[test]
fn node_test_gives_each_test_the_outcome_in_its_name() {
    let source = fs::read_to_string(folder().join("runner.js")).unwrap();
    let results = Sandbox::builder().build().run_suite("runner.js", &source).unwrap();
    assert_eq!(results.len(), 18);
    for result in &results {
        let outcome = match (&result.failure, result.skipped) {
            (Some(_), _) => "fails",
            (None, true) => "is skipped",
            (None, false) => "passes",
        };
        assert!(result.name.ends_with(outcome), "{}: {outcome}", result.name);
    }
    assert_eq!(results[1].name, "hooks > nested > inner passes");

    let failure = |name: &str| {
        let result = results.iter().find(|result| result.name == name).unwrap();
        let failure = result.failure.as_ref().unwrap();
        let line = source.lines().position(|line| line.contains(name)).unwrap() + 1;
        assert_eq!(failure.line, Some(line as u32), "{name}");
        (failure.expected.as_deref(), failure.actual.as_deref())
    };
    assert_eq!(failure("a comparison fails"), (Some("{ a: [ 2 ] }"), Some("{ a: [ 1 ] }")));
    assert_eq!(failure("throwing undefined fails"), (None, None));
}

/// `answer` gives Node's answers to a script, and those to compare with them.
fn assert_same(answer: impl Fn(&str) -> (Answers, Answers)) {
    let mut differences = Vec::new();
    for script in SCRIPTS {
        let (node, ours) = answer(script);
        assert!(!node.is_empty(), "{script} asks nothing");
        assert_eq!(node.len(), ours.len(), "{script} has changed: record its answers again");
        let is_refusal = |answer: &str| *script == MAY_REFUSE && answer.starts_with(REFUSAL);
        let refusals = ours.iter().filter(|(_, answer)| is_refusal(answer)).count();
        println!("{script}: {} questions, {refusals} refused", node.len());
        assert!(refusals * 20 <= node.len(), "{script}: {refusals} refused");
        for ((question, expected), (_, actual)) in node.iter().zip(&ours) {
            if expected != actual && !is_refusal(actual) {
                differences
                    .push(format!("{script}: {question}\n  node: {expected}\n  ours: {actual}"));
            }
        }
    }
    assert!(differences.is_empty(), "{} differ:\n{}", differences.len(), differences.join("\n"));
}

fn in_sandbox(script: &str, inputs: Inputs) -> Answers {
    let sandbox = Sandbox::builder().build();
    let answers = sandbox.evaluate(&format!("{script}.js"), &program(script, inputs));
    serde_json::from_value(answers.unwrap_or_else(|error| panic!("{script}: {error}"))).unwrap()
}

fn in_node(script: &str, inputs: Inputs) -> Answers {
    let print = "module.exports.then((answers) => console.log(JSON.stringify(answers)));";
    let file = tempfile::Builder::new().suffix(".cjs").tempfile().unwrap();
    fs::write(&file, program(script, inputs) + print).unwrap();
    let output = Command::new("node").arg(file.path()).output().expect("Node is installed");
    assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn recorded(script: &str) -> Answers {
    let text = fs::read_to_string(answers_path(script)).unwrap();
    let pairs = text.lines().map(|line| line.split_once('\t').unwrap());
    pairs.map(|(question, answer)| (question.into(), answer.into())).collect()
}

/// The harness applied to a script, as one CommonJS file.
fn program(script: &str, Inputs { seed, rounds }: Inputs) -> String {
    let [script, harness] = [script, "harness"].map(|name| {
        let source = fs::read_to_string(folder().join(format!("{name}.js"))).unwrap();
        format!("((module) => {{ {source}\nreturn module.exports; }})({{}})")
    });
    format!("const script = {script};\nmodule.exports = {harness}(script, {seed}, {rounds});\n")
}

fn answers_path(script: &str) -> PathBuf {
    folder().join(format!("answers/{script}.tsv"))
}

fn folder() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/parity")
}
