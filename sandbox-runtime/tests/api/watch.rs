use std::fs;
use std::sync::mpsc;

use sandbox_runtime::{Grants, Sandbox};
use serde_json::{Value, json};

use crate::resident::{describe, expect, versioned_source};
use crate::support::*;

#[test]
fn plugins_are_added_edited_broken_and_removed() {
    let root = tempfile::tempdir().unwrap();
    let (sink, events) = mpsc::channel();
    let sandbox = Sandbox::builder().ceiling(Grants::baseline()).build();
    let add = |name: &str, version| {
        let draft = root.path().join(".draft");
        write(
            &draft,
            &[
                ("package.json", r#"{ "main": "lib/deep/main.js" }"#),
                ("lib/deep/main.js", &versioned_source(version)),
            ],
        );
        fs::rename(draft, root.path().join(name)).unwrap();
    };
    let save_by_rename = |name: &str, text: &str| {
        write(root.path(), &[("a/.swap", text)]);
        fs::rename(root.path().join("a/.swap"), root.path().join("a").join(name)).unwrap();
    };
    add("a", 1);
    let watcher = sandbox
        .watch(root.path(), |_| Value::Null, move |_, event| drop(sink.send(describe(event))))
        .unwrap();
    expect(&events, &["activated", "up 1"]);

    save_by_rename("lib/deep/main.js", &versioned_source(2));
    expect(&events, &["activated", "up 2", "down 1", "deactivated"]);
    save_by_rename("lib/deep/main.js", "(");
    expect(&events, &["rejected"]);
    let active = || watcher.residents().into_values().next().unwrap().plugin();
    assert_eq!(run(&sandbox, &active()).unwrap(), "2:0");
    save_by_rename("lib/deep/main.js", &versioned_source(3));
    expect(&events, &["activated", "up 3", "down 2", "deactivated"]);

    save_by_rename(
        "package.json",
        &json!({ "main": "lib/deep/main.js", "insomnia": { "permissions": can("network") } })
            .to_string(),
    );
    expect(&events, &["activated", "up 3", "down 3", "deactivated"]);
    assert_ne!(active().requested(), Grants::baseline());
    assert_eq!(sandbox.grants(&active()), Grants::baseline());

    add("b", 4);
    expect(&events, &["activated", "up 4"]);
    fs::rename(root.path().join("a"), root.path().join(".trash")).unwrap();
    expect(&events, &["down 3", "deactivated"]);
    drop(watcher);
    assert_eq!(events.try_iter().collect::<Vec<_>>(), ["down 4", "deactivated"]);
}

#[test]
fn a_folder_that_comes_back_is_followed_again() {
    let scratch = tempfile::tempdir().unwrap();
    let (root, target) = (scratch.path().join("root"), scratch.path().join("target"));
    let make_plugin = |version| {
        let draft = scratch.path().join("draft");
        write(&draft, &[("package.json", "{}"), ("index.js", &versioned_source(version))]);
        fs::rename(draft, &target).unwrap();
    };
    let make_root = || {
        fs::create_dir(&root)
            .and_then(|()| std::os::unix::fs::symlink(&target, root.join("a")))
            .unwrap()
    };
    make_plugin(1);
    make_root();
    let (sink, events) = mpsc::channel();
    let _watcher = sandbox()
        .watch(&root, |_| Value::Null, move |_, event| drop(sink.send(describe(event))))
        .unwrap();
    expect(&events, &["activated", "up 1"]);

    fs::remove_dir_all(&target).unwrap();
    expect(&events, &["down 1", "deactivated"]);
    make_plugin(2);
    expect(&events, &["activated", "up 2"]);
    fs::remove_dir_all(&root).unwrap();
    expect(&events, &["down 2", "deactivated"]);
    make_root();
    expect(&events, &["activated", "up 2"]);
}
