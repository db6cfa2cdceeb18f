use loopback_registry::Fault;
use serde_json::Value;

use super::two_libraries;

#[test]
fn only_the_version_changes_in_registry_toml() {
    let project = two_libraries();
    project.edit("registry.toml", "version = \"1.0.0\"", "# why\nversion   =  \"1.0.0\"  # so");
    let before = format!("\u{feff}{}", project.read("registry.toml").replace('\n', "\r\n"));
    project.write("registry.toml", &before);
    project.refuses("upgrade left --dry-run", 0).prints(&["1.0.0", "2.0.0"]);
    project.run("upgrade left").ok();
    assert_eq!(project.read("registry.toml"), before.replacen("1.0.0\"  #", "2.0.0\"  #", 1));
    project.run("check").ok();
}

#[test]
fn a_spec_picks_the_highest_version_that_is_not_ahead() {
    let project = two_libraries();
    project.publish_plain(&["left@1.9.0-beta.1"]);
    project.registry.tag("left", "old", "1.0.0");
    for (spec, version) in [("^1", "1.5.0"), (">=1", "2.0.0"), ("old", "1.0.0"), ("*", "2.0.0")] {
        project.run(&format!("upgrade left@{spec}")).ok();
        assert_eq!(project.packages("left")[0], format!("left@{version}"));
    }
    project.set_app(&["left@1.9.5", "right@2.0.0"]);
    project.run("upgrade left").ok();
    assert_eq!(project.packages("left")[0], "left@1.5.0");
    project.refuses("upgrade left@^3", 1).says(&["3.0.0 is ahead"]);
    project.refuses("upgrade left@latest", 1).says(&["3.0.0 is ahead"]);
}

#[test]
fn each_failure_has_its_own_message_and_changes_nothing() {
    let project = two_libraries();
    project.refuses("upgrade lefft", 2).says(&["no library `lefft`", "did you mean `left`"]);
    project.refuses("upgrade left@1.2.3", 1).says(&["no version 1.2.3"]);
    project.refuses("upgrade left@^0.1", 1).says(&["no version of left matches `^0.1`"]);
    project
        .refuses("upgrade right left@3.0.0", 1)
        .says(&["left 3.0.0 is ahead of the app's 2.0.0"]);
    project.refuses("upgrade", 2);

    project.set_suite("left", "assert.strictEqual(require('left').version, '1.0.0');");
    project.refuses("upgrade right left", 1).says(&["test failed: behaves", "2.0.0"]);

    project.registry.publish("right", "1.1.0", &[("index.js", "")], Value::Null);
    let lie = loopback_registry::tarball::TarBuilder::default()
        .file("package/package.json", r#"{"name": "right", "version": "1.2.0"}"#);
    project.registry.publish_tarball("right", "1.1.0", lie.finish(), Value::Null);
    project.refuses("upgrade right@1.1.0", 1).says(&["right@1.1.0", "right@1.2.0"]);

    project.registry.fail("", usize::MAX, Fault::Status(503));
    project.refuses("upgrade right", 2).says(&["registry is unreachable"]);
}

#[test]
fn another_librarys_violation_does_not_block() {
    let project = two_libraries();
    project.set_app(&["left@2.0.0", "right@0.5.0"]);
    project.run("upgrade left").ok().says(&["warning: right 1.0.0 is ahead"]);
}

#[test]
fn other_libraries_are_reused_only_from_a_verified_dist() {
    let mut project = two_libraries();
    project.use_empty_cache();
    let fetched_left = |project: &crate::support::project::Project, since: usize| {
        project.registry.requests()[since..].iter().any(|request| request.path.contains("left"))
    };
    let since = project.registry.requests().len();
    project.run("upgrade right").ok();
    assert!(!fetched_left(&project, since));

    project.write("vendored/dist/registry.bin", "damaged");
    project.run("upgrade right@1.0.0").ok();
    assert!(fetched_left(&project, since));
    project.run("check").ok();

    project.write("vendored/left/entry.js", "module.exports = { ...require('left'), more: 1 };");
    project.run("upgrade right").ok();
    project.run("check").ok();
}

#[test]
fn status_shows_how_far_each_pin_can_move() {
    let project = two_libraries();
    insta::assert_snapshot!(project.refuses("status", 0).stdout, @r"
    library  pinned  app    newest allowed  newest  status
    left     1.0.0   2.0.0  2.0.0           3.0.0   behind
    right    1.0.0   2.0.0  2.0.0           3.0.0   behind
    ");
    project.registry.fail("right", usize::MAX, Fault::Status(503));
    project.refuses("status", 2).prints(&["?"]);
}

#[test]
fn a_pin_edited_to_lead_the_app_does_not_ride_along_with_another_change() {
    let project = two_libraries();
    project.publish_plain(&["own@1.0.0", "stray@1.0.0"]);
    project.edit("registry.toml", "\"1.0.0\"", "\"3.0.0\"");
    let stray = "\n[libraries.stray]\nversion = \"1.0.0\"\n";
    project.write("registry.toml", project.read("registry.toml") + stray);
    for command in ["upgrade right", "add own --sandbox-only why", "remove own"] {
        project.delete("vendored/dist");
        project.run(command).ok().says(&["warning: left 3.0.0 is ahead", "no version of stray"]);
        assert_eq!(project.packages("left"), ["left@1.0.0", "pad@1.0.0"]);
        assert!(!project.lock().libraries.contains_key("stray"));
        assert!(project.read("registry.toml").contains("\"3.0.0\""));
    }
    project.run("remove stray").ok();
    project.run("upgrade left").ok();
    project.run("check").ok();
}

#[test]
fn bytes_that_the_app_disagrees_with_do_not_ride_along_either() {
    let project = two_libraries();
    let hash = loopback_registry::integrity_of(b"other bytes");
    let entry = r#""node_modules/left":{"#;
    project.edit("app/package-lock.json", entry, &format!(r#"{entry}"integrity":"{hash}","#));
    project.edit("registry.toml", "\"1.0.0\"", "\"2.0.0\"");
    project.refuses("upgrade right", 1).says(&["left@2.0.0 with a different integrity hash"]);
}

#[test]
fn build_metadata_stays_out_of_the_pin() {
    let project = two_libraries();
    project.run("upgrade right@2.0.0+build.7").ok();
    assert_eq!(project.packages("right"), ["right@2.0.0"]);
    assert!(!project.read("registry.toml").contains("build.7"));
}
