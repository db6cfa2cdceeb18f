//! `sandbox render` and `sandbox inspect`.

use serde_json::{Value, json};

use crate::support::{Scratch, capabilities};

#[test]
fn render_expands_tags_and_variables_and_adds_nothing() {
    let scratch = Scratch::with_tag(Value::Null, "return JSON.stringify(args)");
    let template = "\u{feff}{{ a }} {{ _.a }}\r\n{% t 'x', -1, true, _.a %}";
    let expanded = "{{ b }} {{ b }}\r\n[\"x\",-1,true,\"{{ b }}\"]";
    scratch.write("c.json", r#"{"variables": {"a": "{{ b }}"}}"#).write("page.txt", template);
    scratch.plugin("q", Value::Null, "");
    for line in ["--plugin p", "--plugin p -"] {
        let run = scratch.run_with_input(&format!("render --context c.json {line}"), template);
        assert_eq!(run.ok().stdout, expanded);
    }
    for line in ["--plugin q p page.txt", "--plugin p --plugin q page.txt", "page.txt --plugin p"] {
        assert_eq!(scratch.run(&format!("render --context c.json {line}")).ok().stdout, expanded);
    }
}

#[test]
fn each_tag_starts_from_a_fresh_state() {
    let source = "let calls = 0;
        exports.templateTags = [{ name: 't', run() {
            const seen = [++calls, globalThis.mark, {}.mark, require('path').mark];
            globalThis.mark = Object.prototype.mark = require('path').mark = 'left';
            return seen.join('');
        } }];";
    (Scratch::new().plugin("p", Value::Null, source))
        .run_with_input("render --plugin p", "{% t %} {% t %} {% t %}\n")
        .gives("1 1 1");
}

#[test]
fn a_faulty_template_prints_nothing() {
    let scratch = Scratch::with_tag(Value::Null, "return 1");
    let render = |template: &[u8]| scratch.run_with_input("render --plugin p", template);
    render(b"{% t %}\n{{ gone }}").fails(1, &["line 2", "'gone' is not defined"]);
    render(b"{% other %}").fails(1, &["no plugin has the tag 'other'"]);
    render(b"{% t 'open %}").fails(1, &["line 1"]);
    render(b"\xff\xfe").fails(2, &["stdin", "UTF-8"]);
    scratch.run("render --plugin p absent.txt").fails(2, &["absent.txt"]);
}

#[test]
fn inspect_lists_permissions_and_exports() {
    let source = "exports.templateTags = [{ name: 't', description: 'One\\ntag' }];
        exports.requestHooks = [() => {}];
        exports.documentActions = [{ label: 'Lint' }];
        exports.activate = () => {};";
    let scratch = Scratch::new();
    scratch.plugin("p", capabilities(&["storage", "credentials"]), source);
    let folder = scratch.path("p").canonicalize().unwrap();
    scratch.run("inspect p").gives(&format!(
        "\
name          same-name
folder        {}
modules       crypto, path
capabilities  render, models.read, util, crypto, storage
withheld      credentials
tag           t: One\\ntag
hooks         1 request, 0 response
action        document: Lint
resident      exports activate",
        folder.display()
    ));
    let report = scratch.run("inspect p --format json --ceiling storage,module:path").json();
    assert_eq!(report["granted"], json!({ "modules": ["path"], "capabilities": ["storage"] }));
    assert_eq!(report["withheld"]["modules"], json!(["crypto"]));
    assert_eq!(report["tags"][0]["description"], "One\ntag");
    scratch.plugin("p", Value::Null, "throw new Error('top')").run("inspect p").fails(1, &["top"]);
}
