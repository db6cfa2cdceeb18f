//! A restored heap must pass for a new engine. A plugin's first call runs on a new one.

use std::collections::HashSet;

use sandbox_runtime::Sandbox;
use serde_json::json;

use crate::support::*;

#[test]
fn nothing_of_one_call_reaches_the_next() {
    let source = format!("let count = 0; {}", tag_source("
        const seen = [count++, globalThis.left, [].left, require('lib').left, require('path').left, context.util.left, typeof Buffer, new Uint8Array(1e6).some(Boolean)];
        globalThis.left = Array.prototype.left = require('lib').left = require('path').left = context.util.left = 1;
        globalThis.Buffer = undefined;
        new Uint8Array(4e6).fill(7);
        setTimeout(() => console.log('timer'), 1);
        context.util.nodeOS().then(() => console.log('reply'));
        (async () => { for (let i = 0; i < 99; i++) await 0; console.log('job'); })();
        return seen"));
    let plugin = plugin(json!({ "modules": ["lib"] }), &[("index.js", &source)]);
    let (sandbox, log) = with_log(with_libraries(&[library("lib", "return {}")]));
    for _ in 0..20 {
        assert_eq!(run(&sandbox, &plugin).unwrap(), "0,,,,,,function,false");
    }
    assert_eq!(log.try_iter().count(), 0);
}

#[test]
fn chance_and_time_read_at_load_do_not_repeat() {
    let reads = [
        "Math.random()",
        "crypto.randomUUID()",
        "crypto.getRandomValues(new Uint32Array(4))",
        "require('crypto').randomBytes(9).toString('hex')",
        "Date.now()",
        "+new Date()",
        "+new (class extends Date {})()",
        "+new (new Date(0).constructor)()",
        "performance.timeOrigin",
    ];
    for read in reads {
        let sandbox = with_libraries(&[library("lib", &format!("return {read}"))]).build();
        for top in [read, "require('lib')", &format!("Promise.resolve().then(() => {read})")] {
            let source = format!(
                "const value = {top}; {}",
                tag_source("await new Promise((r) => setTimeout(r, 3)); return value")
            );
            let plugin = plugin(json!({ "modules": ["lib"] }), &[("index.js", &source)]);
            let values: HashSet<_> = (0..4).map(|_| run(&sandbox, &plugin).unwrap()).collect();
            assert_eq!(values.len(), 4, "{top} with {read}");
        }
    }
}

#[test]
fn a_top_level_that_logs_does_so_once_in_every_call() {
    let (sandbox, log) = with_log(Sandbox::builder());
    let plugin =
        plugin(json!({}), &[("index.js", &format!("console.log('top'); {}", tag_source("")))]);
    for _ in 0..3 {
        run(&sandbox, &plugin).unwrap();
        assert_eq!(log.try_iter().count(), 1);
    }
}

#[test]
fn a_library_required_after_a_polyfill_is_not_loaded_ahead_of_it() {
    let sandbox = with_libraries(&[library("lib", "return globalThis.mode")]).build();
    let plugin =
        tag_with(json!({ "modules": ["lib"] }), "globalThis.mode = args[0]; return require('lib')");
    for mode in ["a", "b", "c"] {
        assert_eq!(sandbox.run_tag(&plugin, "t", &[mode.into()]).unwrap(), mode);
    }
}

#[test]
fn restored_and_new_engines_agree_on_generated_scripts() {
    let statements = [
        "out.push(typeof globalThis.gN, [].pN, ''.pN)",
        "globalThis.gN = { n: N }",
        "Object.defineProperty(Object.prototype, 'pN', { value: N, configurable: true })",
        "out.push(require('lib').list.push(N))",
        "out.push(++top.count)",
        "out.push(Buffer.from('é'.repeat(N)).toString('base64'))",
        "out.push(new URL('/N', 'http://a.example').href)",
        "out.push(new Uint8Array(N * 400000).fill(1, 0, 9).lastIndexOf(1))",
        "for (let i = 0; i < N * 2000; i++) { const a = { i }; a.a = a; }",
        "out.push(Symbol.keyFor(Symbol.for('sN')), /(a+)(N)?/.exec('aa3').length)",
        "await new Promise((resolve) => setImmediate(resolve)); out.push(+setTimeout(() => {}, 1e6))",
        "out.push(await context.util.encode('N', 'hex'))",
        "try { require('./missingN'); } catch (error) { out.push(error.code); }",
        "delete Map.prototype.keys; out.push(typeof new Map().keys, Object.keys(globalThis))",
    ];
    let mut random = fastrand::Rng::with_seed(7);
    let mut script = || {
        let count = random.usize(1..9);
        let chosen: Vec<_> = (0..count)
            .map(|_| {
                statements[random.usize(..statements.len())]
                    .replace('N', &random.u8(..6).to_string())
            })
            .collect();
        format!("async (context, out) => {{ {}; return JSON.stringify(out); }}", chosen.join(";\n"))
    };
    let scripts: Vec<_> = (0..60).map(|_| script()).collect();
    let source = format!(
        "const top = {{ count: 0 }}, scripts = [{}]; {}",
        scripts.join(","),
        tag_source("return scripts[args[0]](context, [])")
    );
    let plugin = plugin(json!({ "modules": ["lib"] }), &[("index.js", &source)]);
    let libraries = [library("lib", "return { list: [] }")];
    let restored = with_libraries(&libraries).build();
    for (index, script) in scripts.iter().enumerate() {
        let on = |sandbox: &Sandbox| sandbox.run_tag(&plugin, "t", &[index.into()]).unwrap();
        assert_eq!(on(&restored), on(&with_libraries(&libraries).build()), "{script}");
    }
}

#[test]
fn making_the_image_runs_no_replaced_method() {
    let trap = "let value; const { push } = Array.prototype;
        Array.prototype.push = function (...items) { value ??= Math.random(); return push.apply(this, items); };";
    let plugin = plugin(
        json!({}),
        &[("index.js", &format!("{trap} {}", tag_source("[].push(1); return value")))],
    );
    let sandbox = sandbox();
    assert_eq!((0..4).map(|_| run(&sandbox, &plugin).unwrap()).collect::<HashSet<_>>().len(), 4);
}
