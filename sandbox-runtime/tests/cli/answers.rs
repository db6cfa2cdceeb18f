//! Small probes of ordinary plugin code. Each expected answer is Node's or Insomnia's.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::support::{Run, Scratch, capabilities};

#[derive(Deserialize)]
struct Probe {
    name: String,
    #[serde(default)]
    tz: Option<String>,
    #[serde(default)]
    variables: Map<String, Value>,
    /// The body of a tag's `run`.
    probe: String,
    expect: String,
}

#[test]
fn probes_give_the_answers_of_node_and_insomnia() {
    let probes: Vec<Probe> = serde_json::from_str(include_str!("answers.json")).unwrap();
    assert!(!probes.is_empty());
    for Probe { name, tz, variables, probe, expect } in probes {
        let source = format!(
            "exports.templateTags = [
              {{ name: 'echo', run: (context, value) => value }},
              {{ name: 't', async run(context) {{ {probe} }} }},
            ];"
        );
        let scratch = Scratch::new();
        scratch.plugin("p", capabilities(&["storage"]), &source);
        scratch.write("context.json", json!({ "variables": variables }).to_string());
        let mut command = scratch.command("run p t --context context.json");
        let run = Run::of(command.env("TZ", tz.as_deref().unwrap_or("UTC")));
        assert_eq!(run.stdout, format!("{expect}\n"), "{name}: {}", run.stderr);
    }
}
