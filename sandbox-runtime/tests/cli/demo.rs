//! The demo plugin.

use crate::support::Scratch;

const DEMO: &str = "examples/plugins/demo";

#[test]
fn each_probe_gives_its_answer() {
    let scratch = Scratch::with_examples();
    let arch = if cfg!(target_arch = "x86_64") { "x64" } else { "arm64" };
    for (probe, answer) in [
        ("sandboxprobe hi", format!("hi | ran in: sandbox | arch via bridge: {arch}").as_str()),
        ("requireprobe path", "a/b"),
        ("eventsprobe", "events-ok"),
        ("stdlibprobe buffer", "aGkg8J+Riw=="),
        ("stdlibprobe url", "https://example.com/a/c?q=a%20b#top"),
        ("stdlibprobe platform", if cfg!(target_os = "macos") { "darwin" } else { "linux" }),
        ("capabilityprobe", "storage-ok"),
        ("vendoredprobe", "uuid=ok"),
        ("multifileprobe", "Hello, world, from a sibling file"),
    ] {
        assert_eq!(scratch.run(&format!("run {DEMO} {probe}")).gives(answer).stderr, "");
    }
    let refusal = scratch.run(&format!("run {DEMO} requireprobe fs"));
    refusal.fails(1, &["error: Module 'fs' not permitted by manifest\n"]);
}

#[test]
fn its_hooks_and_action_work() {
    let scratch = Scratch::with_examples();
    let run = |line: &str| scratch.run(&format!("{line} examples/plugins/exchange.json"));
    let changed = run(&format!("hook {DEMO} request")).json();
    assert_eq!(changed["request"]["headers"][0]["name"], "X-Request-Id");
    let changed = run(&format!("hook {DEMO} response")).json();
    assert_eq!(changed["response"]["body"], "{\n  \"open\": 2\n}");
    let logged = run(&format!("action {DEMO} request 'Log request'")).ok();
    assert_eq!(logged.stderr, "[demo] GET https://example.com/orders\n");
}
