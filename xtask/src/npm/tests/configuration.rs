//! Where settings come from.

use loopback_registry::{Fault, HttpAnswer, LoopbackRegistry};
use serde_json::json;

use super::world::{TestWorld, assert_says, key, paths, v};
use crate::npm::client::Client;

/// A registry that can be told from others by its one version of `left`.
fn registry_with(version: &str) -> LoopbackRegistry {
    let registry = LoopbackRegistry::start();
    registry.publish("left", version, &[], json!({}));
    registry
}

fn latest(client: Client) -> String {
    client.packument("left").unwrap().dist_tags["latest"].to_string()
}

#[test]
fn environment_beats_project_beats_app_beats_user() {
    let mut world = TestWorld::new();
    let [app, project, variable] = ["2.0.0", "3.0.0", "4.0.0"].map(registry_with);
    let seen = |world: &TestWorld| latest(world.online());
    assert_eq!(seen(&world), "1.0.0");
    world.write("app/.npmrc", &format!("registry={}", app.url()));
    assert_eq!(seen(&world), "2.0.0");
    world.npmrc(&format!("registry={}", project.url()));
    assert_eq!(seen(&world), "3.0.0");
    for name in ["NPM_CONFIG_REGISTRY", "npm_config_registry"] {
        world.set(name, variable.url().trim_end_matches('/'));
        assert_eq!(seen(&world), "4.0.0");
        world.set(name, "");
        assert_eq!(seen(&world), "3.0.0");
    }
}

#[test]
fn userconfig_names_the_user_s_file() {
    let (mut world, other) = (TestWorld::new(), registry_with("2.0.0"));
    world.write("ci/npmrc", &format!("registry={}", other.url()));
    let file = world.path("ci/npmrc");
    world.set("NPM_CONFIG_USERCONFIG", file.to_str().unwrap());
    assert_eq!(latest(world.online()), "2.0.0");
}

#[test]
fn reads_npmrc_as_people_save_it() {
    let (mut world, other) = (TestWorld::new(), registry_with("2.0.0"));
    let (url, wrong) = (other.url(), world.registry.url());
    world.set("MIRROR", &url);
    for text in [
        format!("\u{feff}registry={url}\r\n"),
        format!("; a\r\n# registry={wrong}\r\n\r\n  registry = {url} ; ours\r\nflag\r\n"),
        format!("registry=\"{url}\""),
        format!("registry='{url}' # ours"),
        format!("registry={wrong}\nregistry={url}\n[section]\nregistry={wrong}"),
        "registry=${MIRROR}${SUFFIX?}".into(),
    ] {
        world.npmrc(&text);
        assert_eq!(latest(world.online()), "2.0.0", "{text:?}");
    }
}

#[test]
fn a_scope_goes_only_to_its_registry() {
    let (world, private) = (TestWorld::new(), LoopbackRegistry::start());
    private.publish("@acme/tool", "1.0.0", &[], json!({}));
    world.registry.publish("@other/tool", "1.0.0", &[], json!({}));
    world.npmrc(&format!("@acme:registry={}\n@unused:registry=${{UNSET}}", private.url()));
    let client = world.online();
    client.fetch("@acme/tool", &v("1.0.0"), None).unwrap();
    client.packument("@acme/absent").unwrap_err();
    client.packument("@other/tool").unwrap();
    assert_eq!(paths(&world.registry), ["/@other/tool"]);
    assert_says(&client.packument("@unused/x").unwrap_err(), &["@unused:registry", "${UNSET}"]);
}

#[test]
fn a_registry_under_a_path_lends_its_token_to_tarballs_beside_it() {
    let world = TestWorld::new();
    let (url, key) = (world.registry.url(), key(&world.registry));
    world.npmrc(&format!("registry={url}api/npm\n{key}api/npm/:_authToken=t"));
    world.registry.require_authorization("Bearer t");
    let dist = json!({"integrity": world.left, "tarball": format!("{url}left/-/1.0.0.tgz")});
    world.registry.fail(
        "/api/npm/left/",
        1,
        Fault::Answer(HttpAnswer::json(&json!({"dist": dist}))),
    );
    assert_eq!(world.fetch_left().unwrap(), world.left);
    assert_eq!(paths(&world.registry), ["/api/npm/left/1.0.0", "/left/-/1.0.0.tgz"]);
}

#[test]
fn a_bad_setting_is_named_and_never_falls_back() {
    let world = TestWorld::new();
    world.write("project/empty.pem", "");
    for (line, named) in [
        ("registry=registry.example", "`registry` in"),
        ("fetch-retries=many", "`fetch-retries` in"),
        ("proxy=socks5://proxy.example", "`proxy` in"),
        ("cafile=absent.pem", "absent.pem"),
        ("cafile=empty.pem", "PEM certificates"),
    ] {
        world.npmrc(line);
        assert_says(&world.fetch_left().unwrap_err(), &[named]);
    }
    assert!(world.registry.requests().is_empty());
}
