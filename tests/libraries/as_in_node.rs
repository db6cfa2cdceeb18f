//! One package and one suite, which must pass both bundled in the sandbox and unbundled in Node.

use serde_json::json;

use crate::support::project::Project;

fn project() -> Project {
    let project = Project::new(&["lib@1.0.0"]);
    let files = [
        ("index.mjs", include_str!("../fixtures/as-in-node/index.mjs")),
        ("sub/other é.mjs", include_str!("../fixtures/as-in-node/other.mjs")),
        ("script.js", include_str!("../fixtures/as-in-node/script.js")),
        ("strict-script.js", include_str!("../fixtures/as-in-node/strict-script.js")),
        ("sloppy.cjs", include_str!("../fixtures/as-in-node/sloppy.cjs")),
        ("strict.cjs", include_str!("../fixtures/as-in-node/strict.cjs")),
    ];
    let exports = json!({
        ".": {"types": "./index.d.ts", "import": "./index.mjs"},
        "./other": {"import": {"default": "./sub/other é.mjs"}},
        "./dual": {"import": "./index.mjs", "require": "./strict.cjs"},
    });
    project.registry.publish("lib", "1.0.0", &files, json!({"license": "MIT", "exports": exports}));
    project.write(
        "vendored/lib/regression.test.js",
        include_str!("../fixtures/as-in-node/regression.test.js"),
    );
    project
}

const ADD: &str = "add lib --module lib --module lib/other --module lib/dual --dynamic-code";

#[test]
fn either_build_behaves_as_the_files_do_in_node() {
    for build in ["node", "browser"] {
        project().run(&format!("{ADD} --bundle-for {build}")).ok().prints(&["7 passed"]);
    }
}

#[test]
#[ignore = "needs Node"]
fn node_agrees_with_that_suite() {
    let project = project();
    project.run(ADD).ok();
    project.run("test --node").ok().prints(&["7 passed"]);
}

#[test]
fn an_entry_file_can_require_a_package_that_has_only_an_import_condition() {
    let project = Project::new(&["lib@1.0.0"]);
    let exports = json!({"type": "module", "exports": {"import": "./index.js"}});
    project.publish("lib@1.0.0", "export const a = 1;", exports);
    project.write("vendored/lib/entry.js", "exports.b = require('lib').a + 1;");
    project.set_suite("lib", "assert.strictEqual(require('lib').b, 2);");
    project.run("add lib").ok();
}

/// Node refuses such a file, and bundlers take it.
#[test]
fn a_file_may_mix_import_with_module_exports() {
    let project = Project::new(&["lib@1.0.0"]);
    let files = [
        ("index.js", "import { one } from './one.js';\nmodule.exports = { two: one() + 1 };"),
        ("one.js", "export function one() { return 1; }"),
    ];
    project.registry.publish("lib", "1.0.0", &files, json!({"license": "MIT"}));
    project.set_suite("lib", "assert.strictEqual(require('lib').two, 2);");
    project.run("add lib").ok();
}

/// A package that esbuild built has helpers with the names of ours, and they must stay.
#[test]
fn a_packages_own_helpers_are_left_alone() {
    let project = Project::new(&["lib@1.0.0"]);
    let source = "var __name = (target, value) => value;\nvar __commonJS = (it) => it;\n\
        export var strict = __commonJS(function () { return this; });\n\
        export const name = __name(function own() {}, 'own');";
    project.publish("lib@1.0.0", source, json!({"type": "module"}));
    project.set_suite(
        "lib",
        "const { name, strict } = require('lib');\n\
        assert.deepStrictEqual([name, strict()], ['own', undefined]);",
    );
    project.run("add lib").ok();
}
