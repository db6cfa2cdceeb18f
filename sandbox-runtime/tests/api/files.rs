use std::fs;
use std::os::unix::fs::symlink;

use sandbox_runtime::Sandbox;
use serde_json::json;

use crate::support::*;

#[test]
fn reads_and_writes_stay_inside_the_named_folders() {
    let root = tempfile::tempdir().unwrap();
    let at = |name: &str| root.path().join(name);
    write(
        root.path(),
        &[("open/sub/a.txt", "inside"), ("open-not/secret", "secret"), ("secret", "secret")],
    );
    for (target, link) in [
        ("../secret", "open/link"),
        ("..", "open/up"),
        ("../made", "open/dangling"),
        ("sub/a.txt", "open/fine"),
    ] {
        symlink(target, at(link)).unwrap();
    }
    let sandbox = Sandbox::builder()
        .allow_read([at("open")])
        .unwrap()
        .allow_write([at("open")])
        .unwrap()
        .build();
    let plugin = tag_with(
        json!({ "capabilities": ["fs-read", "fs-write"] }),
        "return context.util[args[0]](args[1], args[2])",
    );
    let call = |method: &str, name: &str, extra: &str| {
        sandbox.run_tag(&plugin, "t", &[method.into(), at(name).to_str().into(), extra.into()])
    };

    assert_eq!(call("readFile", "open/sub/../fine", "utf8").unwrap(), "inside");
    call("writeFile", "open/sub/b.txt", "é").unwrap();
    assert_eq!(call("readFile", "open/sub/b.txt", "hex").unwrap(), "c3a9");
    for outside in [
        "secret",
        "open-not/secret",
        "open/../secret",
        "open/link",
        "open/up/secret",
        "open/dangling",
        "open/sub",
    ] {
        for method in ["readFile", "writeFile"] {
            assert!(
                thrown(call(method, outside, "utf8")).message.starts_with("Cannot open"),
                "{method} {outside}"
            );
        }
    }
    assert_eq!(fs::read(at("secret")).unwrap(), b"secret");
    assert!(!at("made").exists());
}
