use crate::support::*;

#[test]
fn an_assertion_that_a_test_did_not_wait_for_fails_the_suite() {
    for late in [
        "assert.rejects(async () => 1)",
        "setTimeout(() => setTimeout(() => assert.fail('x'), 5), 5)",
        "setTimeout(() => assert.fail('x'), 60_000)",
        "const end = Date.now() + 60_000; (function wait() { Date.now() < end ? setTimeout(wait, end - Date.now()) : assert.fail('x'); })()",
    ] {
        let source = format!(
            "const assert = require('node:assert'); require('node:test')('a', () => {{ {late}; }});"
        );
        assert_eq!(
            thrown(sandbox().run_suite("a.js", &source)).code.as_deref(),
            Some("ERR_ASSERTION")
        );
    }
}

#[test]
fn timers_that_a_test_left_behind_do_not_hang_the_suite() {
    let source = "require('node:test')('a', () => { setInterval(() => {}, 1); setTimeout(() => {}, 1e6); });";
    assert!(sandbox().run_suite("a.js", source).unwrap()[0].failure.is_none());
}

#[test]
fn a_timer_that_node_would_not_run_fails_no_suite() {
    for left in [
        "setTimeout(() => null.x, 60_000).unref()",
        "const guard = setTimeout(() => null.x, 60_000); setTimeout(() => clearTimeout(guard), 30_000)",
    ] {
        let source = format!("require('node:test')('a', () => {{ {left}; }});");
        assert!(sandbox().run_suite("a.js", &source).unwrap()[0].failure.is_none(), "{left}");
    }
}
