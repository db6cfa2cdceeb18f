//! A project that the first release made moves forward in one step, with every decision kept.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use loopback_registry::LoopbackRegistry;
use serde_json::Value;

use super::LOCK;
use crate::support::project::{Project, files_under};

pub fn released_project() -> Project {
    let mut project = Project::empty();
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/release-0.1.0");
    project.restore(&files_under(&fixture.join("project")));
    for name in ["dual", "dep", "own"] {
        let tarball = fs::read(fixture.join(format!("tarballs/{name}.tgz"))).unwrap();
        project.registry.publish_tarball(
            &format!("@fixture/{name}"),
            "1.0.0",
            tarball,
            Value::Null,
        );
    }
    // A fresh resolution would take this one.
    project.publish_plain(&["@fixture/dep@1.5.0"]);
    project.use_empty_cache();
    project
}

fn tarball_hashes(project: &Project) -> BTreeMap<String, String> {
    let lock = project.lock();
    let packages = lock.libraries.into_values().flat_map(|library| library.packages);
    packages.map(|(id, it)| (id, it.integrity)).chain(lock.bundler.unwrap().platforms).collect()
}

#[test]
fn update_engine_is_the_one_step() {
    let project = released_project();
    let (before, hashes) = (project.files(), tarball_hashes(&project));
    for command in ["guardrail", "audit", "sbom"] {
        project.refuses(command, 2).says(&["which packages ship inside", "regen --update-engine"]);
    }
    for command in ["check", "regen", "regen --locked", "upgrade --all", "add x --sandbox-only y"] {
        project.refuses(command, 1).says(&["regen --update-engine", "rebuilds each bundle"]);
    }

    project.run("regen --update-engine").ok();
    project.refuses("check", 0);
    project.refuses("guardrail", 0);
    project.refuses("sbom", 0).prints(&["fixture/dep@1.0.0"]);
    assert_eq!(tarball_hashes(&project), hashes);
    let after = project.files();
    let changed = before.keys().filter(|path| before[*path] != after[*path]);
    assert_eq!(
        Vec::from_iter(changed),
        ["vendored/@fixture/dual/snapshot.toml", "vendored/@fixture/own/snapshot.toml", LOCK]
    );

    // It keeps the browser build, which `add` would no longer choose, and gets strict ES modules.
    project.set_suite(
        "@fixture/dual",
        "const { build, dep: { self, version } } = require('@fixture/dual');\n\
        assert.deepStrictEqual([build, version, self()], ['browser', '1.0.0', undefined]);\n\
        assert.ok(require('@fixture/own').added);",
    );
    project.run("test").ok();
}

#[test]
fn update_engine_stops_at_a_package_that_the_routed_registry_does_not_serve() {
    let project = released_project();
    project.refuses("check", 1);
    let private = LoopbackRegistry::start();
    for name in ["dual", "dep", "own"] {
        private.publish(&format!("@fixture/{name}"), "1.0.0", &[], Value::Null);
    }
    project.write(".npmrc", format!("@fixture:registry={}", private.url()));
    project.refuses("regen --update-engine", 1).says(&["does not serve the locked @fixture/own"]);
}
