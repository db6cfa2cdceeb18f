use serde_json::{Value, json};

use super::assert_rows;
use crate::support::project::{Outcome, Project};

const PAD: &str = "exports.pad = (text, options = {}) => {
  if (typeof text !== 'string') throw new TypeError('no text');
  return options.side === 'right' ? text + ' ' : ' ' + text;
};";

/// `left` is pinned at 1.0.0, and the app has 2.0.0.
fn releases(old: &str, new: &str) -> Project {
    let project = Project::new(&["left@2.0.0"]);
    project.publish("left@1.0.0", old, json!({}));
    project.publish("left@2.0.0", new, json!({}));
    project.run("add left@1.0.0 --no-behaviour").ok();
    project
}

fn padding_twice() -> Project {
    releases(PAD, &PAD.replace("text + ' '", "text + '  '"))
}

/// Each difference as `call: before -> after`.
fn differences(outcome: Outcome) -> Vec<String> {
    let behaviour = &outcome.ok().json()["libraries"][0]["behaviour"];
    assert!(behaviour["calls"].as_u64().unwrap() > 0, "{behaviour}");
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let line = |it: &Value| {
        format!("{}: {} -> {}", text(&it["call"]), text(&it["before"]), text(&it["after"]))
    };
    behaviour["differences"].as_array().unwrap().iter().map(line).collect()
}

/// `source` with the first of `change` for 1.0.0, and the second for 2.0.0, in the place of `CHANGE`.
fn probed(source: &str, change: [&str; 2]) -> Vec<String> {
    let [old, new] = change.map(|part| source.replace("CHANGE", part));
    differences(releases(&old, &new).run("diff left --format json"))
}

#[track_caller]
fn assert_found(found: &[String], parts: &[&str]) {
    assert!(
        found.iter().any(|line| parts.iter().all(|part| line.contains(part))),
        "no {parts:?} in {found:#?}"
    );
}

#[test]
fn a_difference_is_shown_once_and_small_in_every_format_and_stops_nothing() {
    let project = padding_twice();
    let json = project.refuses("diff left --format json", 0).json();
    let behaviour = &json["libraries"][0]["behaviour"];
    let [found] = &behaviour["differences"].as_array().unwrap()[..] else { panic!("{behaviour}") };
    let call = found["call"].as_str().unwrap();
    let text =
        call.strip_prefix("lib.pad('").unwrap().strip_suffix("', { side: 'right' })").unwrap();
    assert_eq!(text.chars().count(), 1, "{call}");
    let (before, after) = (format!("'{text} '"), format!("'{text}  '"));
    assert_eq!(*found, json!({"module": "left", "call": call, "before": before, "after": after}));

    let lines = format!("\n  {call}\n    before  {before}\n    after   {after}\n");
    project.run("diff left --format markdown").ok().prints(&[&format!("|\n\n```text{lines}```")]);
    project.run("upgrade left").ok().prints(&["1 difference in ", &lines]);
}

#[test]
fn the_report_is_the_same_in_every_run_and_time_zone() {
    let source = "exports.hour = (text) => new Date(text).getHours() + CHANGE;";
    let project = releases(&source.replace("CHANGE", "1"), &source.replace("CHANGE", "2"));
    let [first, second] = ["UTC", "Asia/Tokyo"]
        .map(|zone| Outcome::of(project.command("diff left --format json").env("TZ", zone)).ok());
    assert_eq!(first.stdout, second.stdout);
    assert!(!differences(first).is_empty());
}

#[test]
fn it_reaches_methods_returned_functions_promises_callbacks_and_changed_arguments() {
    let found = probed(
        "exports.Counter = class {
          #total = 0;
          add() { this.#total += 1; }
          read() { return this.#total && 'counted CHANGE'; }
        };
        exports.compile = () => () => 'compiled CHANGE';
        exports.later = () => new Promise((done) => setTimeout(() => done('awaited CHANGE'), 200));
        exports.tell = (text, callback) => { callback(null, 'told CHANGE'); };
        exports.fill = (list) => { if (Array.isArray(list)) list.push('filled CHANGE'); };
        exports.nested = { deep: { get: () => new Map([['key', 'mapped CHANGE']]) } };",
        ["old", "new"],
    );
    assert_found(
        &found,
        &["(it) => (it.add(), it.read()", "new lib.Counter(", "'counted old' -> 'counted new'"],
    );
    assert_found(&found, &["lib.compile(", ")(", "'compiled old' -> 'compiled new'"]);
    assert_found(&found, &["lib.later(", "'awaited old' -> 'awaited new'"]);
    assert_found(&found, &["lib.tell(", "told old", "told new"]);
    assert_found(
        &found,
        &["((input) => (lib.fill(input), input))([])", "['filled old'] -> ['filled new']"],
    );
    assert_found(&found, &["[...lib.nested.deep.get(", "mapped old", "mapped new"]);
}

#[test]
fn inputs_come_from_changed_patterns_and_tables() {
    let found = probed(
        "exports.isCode = (text) => /^(?:AB|CHANGE)-\\d{4}:[x-z]{3}$/.test(text);",
        ["CD", "CD|QR"],
    );
    assert_found(&found, &["lib.isCode('QR-", "false -> true"]);
    let rows = String::from_iter((0..3000).map(|row| format!("k{row}x: {row},")));
    let source =
        format!("const table = {{{rows} rare: CHANGE}}; exports.get = (key) => table[key];");
    assert_eq!(probed(&source, ["1", "2"]), ["lib.get('rare'): 1 -> 2"]);
    let rows = String::from_iter((0..3000).map(|row| format!(r#""k{row}x":{row},"#)));
    let source = format!(
        r#"const table = JSON.parse('{{{rows}"rare":CHANGE}}'); exports.get = (key) => table[key];"#
    );
    assert_eq!(probed(&source, ["1", "2"]), ["lib.get('rare'): 1 -> 2"]);
}

#[test]
fn inputs_come_from_the_readme_the_types_and_the_suite() {
    let project = Project::new(&["left@2.0.0"]);
    for (version, word) in [("1.0.0", "old"), ("2.0.0", "new")] {
        // The code holds no literal from which the keys could be guessed.
        let opens = |name: &str| {
            let reversed = String::from_iter(format!("key of {name}").chars().rev());
            format!(
                "exports.{name} = (key) => [...key].reverse().join('') === '{reversed}' && '{name} {word}';"
            )
        };
        let source = ["readme", "types", "suite"].map(opens).concat();
        let readme = "```js\nimport { readme } from 'left';\nconst key = 'key of readme';\nreadme(key) => …\n```";
        let types = "type Key = 'key of types';\nexport function types(key: Key): string;";
        let files = [("index.js", &*source), ("README.md", readme), ("index.d.ts", types)];
        project.registry.publish("left", version, &files, json!({"license": "MIT"}));
    }
    project.run("add left@1.0.0 --no-behaviour").ok();
    project.set_suite("left", "assert.ok(require('left').suite('key of suite'));");
    let found = differences(project.run("diff left --format json"));
    for name in ["readme", "types", "suite"] {
        assert_found(
            &found,
            &[&format!("lib.{name}('key of {name}'): '{name} old' -> '{name} new'")],
        );
    }
}

#[test]
fn what_no_caller_could_rely_on_is_no_difference() {
    let source = |version: &str, number: u8, more: &str| {
        format!(
            "exports.version = '{version}';
            exports.VERSION = {{ major: {number} }};
            exports.agent = () => 'left/{version}';
            exports.refuse = () => {{ throw new RangeError('wording {number}'); }};
            exports.coin = () => Math.floor(Math.random() * 2 + {number}) % 2;
            exports.id = () => require('crypto').randomBytes({number} + 4).toString('hex').slice(-4);
            exports.stamp = () => Date.now() % (1000 + {number});
            const atLoad = Math.random() * {number};
            exports.salt = () => atLoad;
            exports.trace = () => {{ {more}; return new Error('here').stack; }};
            exports.Box = class {{ constructor() {{ this._private = {number}; this.size = 1; }} }};
            exports.order = () => ({number} === 1 ? {{ a: 1, b: 2 }} : {{ b: 2, a: 1 }});
            exports.deep = function deep(n) {{ return deep(n) + {number}; }};
            {more}"
        )
    };
    let added = "exports.added = () => 1; exports.Box.prototype.added = () => 1;\n";
    let project = releases(
        &source("1.0.0", 1, ""),
        &source("2.0.0", 2, added).replace("this.size", "this.more = 1; this.size"),
    );
    assert_eq!(differences(project.run("diff left --format json")), [""; 0]);
}

#[test]
fn a_call_that_hangs_or_runs_out_of_memory_hides_no_other() {
    let found = probed(
        "exports.spin = () => { for (;;) try { for (;;); } catch {} };
        exports.wait = () => new Promise(() => {});
        exports.hoard = (count) => count === 3 && Array.from({ length: 200 }, () => new ArrayBuffer(1e6));
        exports.plain = () => CHANGE;",
        ["1", "2"],
    );
    assert_eq!(found.len(), 1, "{found:?}");
    assert_found(&found, &["lib.plain(", "1 -> 2"]);
}

#[test]
fn a_mended_pollution_of_the_prototype_is_a_call_that_cleans_up() {
    let found = probed(
        "exports.set = (path) => {
          const [first, second] = path.split('.');
          if (first === '__proto__' && second && CHANGE) ({})[first][second] = 1;
        };",
        ["true", "false"],
    );
    assert_found(&found, &["(lib.set('__proto__.", "delete Object.prototype[key]", "] -> []"]);
}

#[test]
fn silence_counts_its_calls_and_the_probe_can_be_left_out() {
    let project = releases(PAD, &PAD.replace("text", "t"));
    project.run("diff left@1.0.0").ok().prints(&["the same bytecode, so no call was made"]);
    let json = project.run("diff left@1.0.0 --format json").ok().json();
    assert_eq!(json["libraries"][0]["behaviour"], json!({"calls": 0, "differences": []}));
    project.run("diff left").ok().prints(&["no difference in "]);
    for command in ["diff left", "upgrade left"] {
        let json = project.run(&format!("{command} --no-behaviour --format json")).ok().json();
        assert_eq!(json["libraries"][0].get("behaviour"), None);
    }
}

#[test]
fn a_version_that_does_not_load_is_not_called_unchanged() {
    let outcome = releases(PAD, "throw new Error('broken');").run("diff left").ok();
    assert_rows(&outcome, &["behaviour  not probed: it does not load: broken"]);
}

#[test]
fn a_change_of_only_a_dependency_or_an_entry_file_is_probed() {
    let project = Project::new(&["left@1.0.0"]);
    project.publish("pad@1.0.0", "module.exports = () => 'old';", json!({}));
    project.publish(
        "left@1.0.0",
        "exports.pad = require('pad');",
        json!({"dependencies": {"pad": "^1.0.0"}}),
    );
    project.run("add left --no-behaviour").ok();
    project.publish("pad@1.1.0", "module.exports = () => 'new';", json!({}));
    assert_found(&differences(project.run("diff left --deps --format json")), &["'old' -> 'new'"]);

    project.write("vendored/left/entry.js", "exports.pad = () => require('left').pad() + '!';");
    assert_found(&differences(project.run("diff left --format json")), &["'old' -> 'old!'"]);
    project.delete("vendored/dist");
    project
        .run("diff left")
        .ok()
        .prints(&["not probed: these files no longer build the locked bundle"]);
}

#[test]
fn written_tests_hold_the_pinned_version_to_its_answers() {
    let suite = "vendored/left/regression.test.js";
    let project = padding_twice();
    let first = project.read(suite).replace('\n', "\r\n");
    project.write(suite, &first);
    project.run("diff left --write-tests").ok().says(&["got tests for 1 of the 1 differences"]);
    let written = project.read(suite);
    assert!(
        written.starts_with(&first) && !written.replace("\r\n", "").contains('\n'),
        "{written}"
    );
    project.run("check").ok();
    project.refuses("upgrade left --no-behaviour", 1).says(&["left answers as 1.0.0 did (1)"]);

    project.write(suite, &first);
    project.refuses("upgrade left --write-tests --dry-run", 2);
    project.run("upgrade left --write-tests").ok();
    project.run("check").ok();
    project
        .refuses("upgrade left@1.0.0 --no-behaviour", 1)
        .says(&["left answers as 2.0.0 did (1)"]);
}

#[test]
fn a_patch_alone_is_probed_before_it_is_locked_and_against_a_commit() {
    let project = Project::new(&["left@1.0.0"]);
    project.publish("left@1.0.0", "exports.word = () => 'old';\n", json!({}));
    project.run("add left").ok();
    project.commit();
    let hunk = "@@ -1 +1 @@\n-exports.word = () => 'old';\n+exports.word = () => 'new';\n";
    project.write(
        "vendored/patches/left@1.0.0.patch",
        format!("--- a/index.js\n+++ b/index.js\n{hunk}"),
    );
    assert_found(&differences(project.run("diff left --format json")), &["'old' -> 'new'"]);
    project.set_suite("left", "assert.ok(require('left'));");
    project.run("regen").ok();
    assert_found(&differences(project.run("diff --base HEAD --format json")), &["'old' -> 'new'"]);
}
