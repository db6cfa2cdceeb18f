use serde_json::json;

use crate::commands::LOCK;
use crate::support::project::Project;

/// `addon` imports a file deep inside `core`, and lists it both as a peer and as a dependency.
fn core_and_addon() -> Project {
    let project = Project::new(&["core@2.0.0", "addon@1.0.0"]);
    for version in ["1.0.0", "1.1.0", "2.0.0"] {
        let index =
            format!("exports.version = '{version}'; exports.state = require('./lib/state');");
        let files = [("index.js", index.as_str()), ("lib/state.js", "module.exports = {};")];
        project.registry.publish("core", version, &files, json!({"license": "MIT"}));
    }
    let source =
        "exports.state = require('core/lib/state'); exports.core = require('core').version;";
    let ranges = json!({"core": "^1"});
    project.publish(
        "addon@1.0.0",
        source,
        json!({"peerDependencies": ranges, "dependencies": ranges}),
    );
    project
}

#[test]
fn a_vendored_peer_is_one_instance_whichever_is_added_first() {
    let project = core_and_addon();
    let empty = project.files();
    project.run("add core@1.0.0").ok();
    project.run("add addon").ok().prints(&["It shares core", "no built-in module"]);
    let lock = project.read(LOCK);

    project.restore(&empty);
    project.run("add addon").ok();
    assert_eq!(project.packages("addon"), ["addon@1.0.0", "core@1.1.0"]);
    project.run("add core@1.0.0").ok();
    assert_eq!(project.read(LOCK), lock);

    project
        .set_suite("addon", "assert.strictEqual(require('addon').state, require('core').state);");
    project.run("check").ok();
    project.set_suite("core", "assert.throws(() => require('core/lib/state'));");
    project.run("check").ok();

    project.refuses("remove core", 1).says(&["shared as a peer by addon"]);
    project.run("remove addon").ok();
    assert!(project.lock().libraries["core"].shared_modules.is_empty());
}

#[test]
fn upgrading_a_peer_checks_its_dependents() {
    let project = core_and_addon();
    project.run("add core@1.0.0").ok();
    project.run("add addon").ok();
    project.refuses("upgrade core", 1).says(&["addon@1.0.0 needs its peer core at ^1, not 2.0.0"]);
    project.set_suite("addon", "assert.strictEqual(require('addon').core, '1.0.0');");
    project.refuses("upgrade core@1.1.0", 1).says(&["vendored/addon/regression.test.js"]);
}

#[test]
fn libraries_may_be_each_others_peers() {
    let project = Project::new(&["a@1.0.0", "b@1.0.0"]);
    for (name, other) in [("a", "b"), ("b", "a")] {
        let index = format!(
            "exports.own = require('./own'); exports.other = () => require('{other}/own');"
        );
        let files = [("index.js", index.as_str()), ("own.js", "module.exports = {};")];
        project.registry.publish(
            name,
            "1.0.0",
            &files,
            json!({"license": "MIT", "peerDependencies": {other: "1"}}),
        );
    }
    project.run("add a").ok();
    project.set_suite("b", "const [a, b] = [require('a'), require('b')];\nassert.ok(a.other() === b.own && b.other() === a.own);");
    project.run("add b").ok();
    project.run("check").ok();
    project.run("remove b").ok();
}
