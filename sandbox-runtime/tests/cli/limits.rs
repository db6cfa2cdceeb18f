//! `--timeout` and `--memory`.

use serde_json::Value;

use crate::support::Scratch;

#[test]
fn runaway_scripts_end_with_the_timeout() {
    for script in [
        "new Array(1e9) + ''",
        "Array.prototype.reverse.call({ length: 2 ** 53 - 1 })",
        "'a'.repeat(4e6).indexOf('a'.repeat(2e6) + 'b')",
        "for (;;) (7n ** 300000n).toString()",
        "for (;;) try { for (;;); } catch {}",
        "for (;;) await null",
        "await new Promise(() => {})",
        "await new Promise(() => setInterval(() => {}, 1))",
        "/(a+)+$/.test('a'.repeat(64) + 'b')",
        "require('crypto').pbkdf2Sync('a', 'b', 2 ** 31 - 1, 64, 'sha512')",
        "return { toString() { for (;;); } }",
    ] {
        let run = Scratch::with_tag(Value::Null, script).run("run p t --timeout 200ms");
        run.fails(1, &["timed out", "200ms", "--timeout"]);
    }
    let scratch = Scratch::new();
    scratch.plugin("p", Value::Null, "for (;;);");
    scratch.run("inspect p --timeout 200ms").fails(1, &["timed out"]);
}

#[test]
fn memory_is_limited_by_the_flag() {
    let scratch = Scratch::with_tag(Value::Null, "return new Uint8Array(args[0] * 2 ** 20).length");
    scratch.run("run p t 32").gives("33554432");
    scratch.run("run p t 32 --memory 16MiB").fails(1, &["out of memory", "16 MiB", "--memory"]);
    scratch.run("run p t 80").fails(1, &["out of memory", "64 MiB"]);
    scratch.run("run p t 80 --memory 128MiB").gives("83886080");
}

#[test]
fn a_limit_without_sense_is_bad_usage() {
    let scratch = Scratch::with_tag(Value::Null, "");
    for flag in ["--timeout 200", "--timeout 0s", "--timeout soon", "--memory 64", "--memory big"] {
        scratch.run(&format!("run p t {flag}")).fails(2, &["such as"]);
    }
}
