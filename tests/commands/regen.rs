use std::fs;

use serde_json::{Value, json};

use super::{LOCK, two_libraries};
use crate::support::lock::in_hex;
use crate::support::project::{OTHER_PLATFORM, Outcome, Project};

#[test]
fn the_same_inputs_give_the_same_bytes_in_another_folder_without_node_or_network() {
    let project = two_libraries();
    let elsewhere = Project::empty();
    elsewhere.restore(&project.files());
    elsewhere.delete("vendored/dist");
    let mut from_below = elsewhere.command("regen --locked");
    Outcome::of(from_below.current_dir(elsewhere.root.join("vendored/left")).env("PATH", "")).ok();
    assert!(elsewhere.files() == project.files());
    assert_eq!(elsewhere.registry.requests().len(), 0);
    assert!(!project.read(LOCK).contains("127.0.0.1"));
}

#[test]
fn locked_versions_are_kept_and_a_pin_edited_by_hand_is_followed() {
    let project = two_libraries();
    project.publish_plain(&["pad@1.1.0"]);
    project.edit("registry.toml", "\"1.0.0\"", "\"1.5.0\"");
    project.refuses("regen --locked", 1).says(&["pins left 1.5.0", "has 1.0.0"]);
    project.run("regen").ok();
    assert_eq!(project.packages("left"), ["left@1.5.0", "pad@1.0.0"]);

    project.edit("registry.toml", "\"1.5.0\"", "\"3.0.0\"");
    project.refuses("regen", 1).says(&["left 3.0.0 is ahead of the app's 2.0.0"]);
}

#[test]
fn a_recorded_hash_is_never_replaced() {
    let mut project = two_libraries();
    project.use_empty_cache();
    project.publish("pad@1.0.0", "exports.version = 'swapped';", Value::Null);
    for command in ["regen", "regen --relock", "upgrade left --deps", "check"] {
        project.refuses(command, 1).says(&["integrity check failed for pad@1.0.0"]);
    }

    project.delete(LOCK);
    for command in ["regen", "check", "upgrade left", "test"] {
        project.refuses(command, 1).says(&["registry.lock is missing", "regen --relock"]);
    }
    project.run("regen --relock").ok();
    assert!(project.read("vendored/dist/left.js").contains("swapped"));
}

#[test]
fn another_engine_needs_saying_so() {
    let project = two_libraries();
    let whole = project.files();
    project.edit(LOCK, sandbox_runtime::ENGINE, "another-engine");
    for command in ["regen", "regen --relock", "upgrade left", "remove left", "check"] {
        project.refuses(command, 1).says(&["another-engine", "regen --update-engine"]);
    }
    project.run("regen --update-engine").ok();
    assert!(project.files() == whole);
}

#[test]
fn a_committed_cache_builds_offline_on_each_listed_platform() {
    let mut project = two_libraries();
    let platforms =
        format!("[cache]\npath = \"cache\"\n[bundler]\nplatforms = [\"{OTHER_PLATFORM}\"]");
    project.edit("registry.toml", "[bundler]", &platforms);
    project.refuses("regen --offline", 2).says(&["not in the cache"]);
    project.run("regen").ok();
    let other = in_hex(&project.lock().bundler.unwrap().platforms[OTHER_PLATFORM]);
    assert!(project.root.join(format!("cache/tarballs/{other}.tgz")).exists());

    project.use_empty_cache();
    project.delete("vendored/dist");
    let asked = project.registry.requests().len();
    project.run("regen --locked --offline").ok();
    project.refuses("check --offline", 0);
    assert_eq!(project.registry.requests().len(), asked);

    project.edit("registry.toml", OTHER_PLATFORM, "plan9-mip");
    project.refuses("regen", 2).says(&["did you mean `plan9-mips`"]);
}

#[test]
fn install_scripts_are_recorded_and_never_run() {
    let project = Project::new(&["eager@1.0.0"]);
    let marker = project.root.join("ran");
    let script = format!("touch '{}'", marker.display());
    project.publish("eager@1.0.0", "exports.a = 1;", json!({"scripts": {"postinstall": script}}));
    project.run("add eager").ok();
    assert!(project.read(LOCK).contains("postinstall"));
    assert!(!fs::exists(marker).unwrap());
}

#[test]
fn a_library_dropped_by_hand_leaves_no_generated_file() {
    let project = two_libraries();
    project.edit("registry.toml", "[libraries.right]\nversion = \"1.0.0\"", "");
    project.run("regen").ok();
    let left: Vec<_> = project.files().into_keys().filter(|path| path.contains("right")).collect();
    assert_eq!(left, ["vendored/right/regression.test.js"]);
}
