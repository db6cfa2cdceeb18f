use super::two_libraries;

#[test]
fn a_failure_shows_test_line_expected_and_actual() {
    let project = two_libraries();
    project.set_suite("left", "assert.strictEqual(require('left').version, 'other');");
    project.refuses("test right", 0);
    project.refuses("test", 1).prints(&["0 passed, 1 failed"]).says(&[
        "test failed: behaves",
        "vendored/left/regression.test.js:4",
        "expected: 'other'",
        "actual:   '1.0.0'",
    ]);
}

#[test]
fn a_missing_empty_or_broken_suite_fails() {
    let project = two_libraries();
    let suite = "vendored/left/regression.test.js";
    let skipped = "require('node:test').test('later', { skip: true }, () => {});";
    for (source, message) in [("", "is empty"), (skipped, "is empty"), ("}", "failed to run")] {
        project.write(suite, source);
        project.refuses("regen", 1).says(&[message]);
    }
    project.delete(suite);
    project.refuses("check", 1).says(&["left has no regression suite"]);
}

#[test]
fn a_suite_may_require_another_library() {
    let project = two_libraries();
    project.set_suite("left", "assert.strictEqual(require('right').version, '1.0.0');");
    project.run("upgrade left").ok();
}

#[test]
fn tests_never_see_a_stale_dist() {
    let project = two_libraries();
    project.set_suite("left", "assert.strictEqual(require('left').version, '1.5.0');");
    project.edit("registry.toml", "\"1.0.0\"", "\"1.5.0\"");
    project.refuses("test", 0);
}

#[test]
fn a_missing_node_is_named() {
    let project = two_libraries();
    let mut without_node = project.command("test --node");
    crate::support::project::Outcome::of(without_node.env("PATH", "/nowhere"))
        .exits(2)
        .says(&["install Node"]);
}

#[test]
#[ignore = "needs Node"]
fn node_runs_the_same_file_against_the_unbundled_package() {
    let project = two_libraries();
    project.set_suite("left", "assert.ok(require.resolve('left').endsWith('index.js'));");
    project.refuses("test --node", 0).prints(&["1 passed"]);
    project.set_suite("left", "assert.strictEqual(require('left').pad, 'other');");
    project.refuses("test left --node", 1).says(&["failed in Node", "behaves", "other"]);
    project.write("vendored/left/regression.test.js", "");
    project.refuses("test left --node", 1).says(&["is empty"]);
}

#[test]
fn a_suite_runs_when_a_library_that_it_requires_moves_or_goes() {
    let project = two_libraries();
    project.set_suite("left", "assert.strictEqual(require('right').version, '1.0.0');");
    project.refuses("upgrade right", 1).says(&["vendored/left/regression.test.js"]);
    project.refuses("remove right", 1).says(&["vendored/left/regression.test.js"]);
    project.set_suite("left", "assert.fail('right');");
    project.run("upgrade right").ok();
}
