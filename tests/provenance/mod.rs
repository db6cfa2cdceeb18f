//! Signatures and provenance. The one real bundle is that of `sigstore` 2.0.0, so the releases around
//! it are made up, and a library only fetches it.

mod lock;
mod mirrors;
mod signatures;
mod takeovers;

use loopback_registry::provenance::real_bundle;
use serde_json::{Value, json};

use crate::commands::LOCK;
use crate::support::project::Project;

const REPOSITORY: &str = "https://github.com/sigstore/sigstore-js";
const WORKFLOW: &str = ".github/workflows/release.yml@refs/heads/main";
const COMMIT: &str = "f0b49a04e5a62250e0f60fb128004a73110fe311";

/// `left` N.0.0 depends on `sigstore` N.0.0, for N from 1 to 4. Nothing is added yet.
fn left_and_sigstore() -> Project {
    let mut project = Project::new(&["left@4.0.0", "right@1.0.0"]);
    project.use_empty_cache();
    project.mirror("sigstore@2.0.0");
    project.registry.attest("sigstore", "2.0.0", real_bundle());
    project.publish_plain(&["sigstore@1.0.0", "sigstore@3.0.0", "sigstore@4.0.0"]);
    project.publish_plain(&[
        "@sigstore/bundle@2.0.0",
        "@sigstore/protobuf-specs@0.2.1",
        "@sigstore/sign@2.0.0",
        "@sigstore/tuf@2.0.0",
    ]);
    for version in ["1.0.0", "2.0.0", "3.0.0", "4.0.0"] {
        publish_user(&project, &format!("left@{version}"), version);
    }
    project
}

/// As [`left_and_sigstore`], with the verified release locked.
fn with_verified_release() -> Project {
    let project = left_and_sigstore();
    project.run("add left@2.0.0").ok().prints(&["verified provenance for 1 of its 6 packages"]);
    project
}

fn publish_user(project: &Project, id: &str, sigstore: &str) {
    project.publish(id, "exports.a = 1;", json!({"dependencies": {"sigstore": sigstore}}));
}

fn hide(project: &Project, version: &str) {
    project.registry.edit_metadata("sigstore", version, json!({"dist": {"attestations": null}}));
}

/// The `provenance` table of a version of `sigstore` in a library's tree.
fn record(project: &Project, library: &str, version: &str) -> Value {
    let lock: Value = toml::from_str(&project.read(LOCK)).unwrap();
    let package = &lock["libraries"][library]["packages"][format!("sigstore@{version}")];
    assert!(package.is_object(), "{library} has no sigstore {version}");
    package["provenance"].clone()
}

/// Makes the lock say that `sigstore` 1.0.0 came from `repository`, with this id.
fn record_an_earlier_source(project: &Project, repository: &str, id: &str) {
    let table = format!(
        "\n[libraries.left.packages.\"sigstore@1.0.0\".provenance]\n\
         repository = '{repository}'\nrepository-id = '{id}'\nworkflow = 'w'\ncommit = 'c'\n"
    );
    project.write(LOCK, project.read(LOCK) + &table);
}
