//! Grants, the ceiling, storage and files.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::support::{Run, Scratch, capabilities};

const BRANCHES: &str = "const { util, store, network, app } = context;
    const branches = { render: util?.render, models: util?.models?.request, os: util?.nodeOS, store,
        network, app, browser: util?.openInBrowser, read: util?.readFile, write: util?.writeFile,
        credentials: util?.models?.cloudCredential };
    return Object.keys(branches).filter((name) => branches[name] !== undefined).join(' ');";
const COUNT: &str = "const count = Number(await context.store.getItem('count')) + 1;
    await context.store.setItem('count', count);
    return count;";

#[test]
fn each_capability_opens_its_own_branches() {
    Scratch::with_tag(Value::Null, BRANCHES).run("run p t").gives("render models os");
    for (capability, flags, branches) in [
        ("storage", "", " store"),
        ("network", "", " network"),
        ("app", "", " app browser"),
        ("fs-read", "", " read"),
        ("fs-write", "", " write"),
        ("credentials", "", ""),
        ("credentials", "--first-party", " credentials"),
        ("util", "--first-party", ""),
    ] {
        (Scratch::with_tag(capabilities(&[capability]), BRANCHES).run(&format!("run p t {flags}")))
            .gives(&format!("render models os{branches}"));
    }
}

#[test]
fn the_ceiling_only_takes_away() {
    let scratch = Scratch::with_tag(capabilities(&["storage", "network"]), BRANCHES);
    scratch.run("run p t --ceiling baseline,storage,app").gives("render models os store");
    scratch.run("run p t --ceiling network").gives("network");
    scratch.run("run p t --ceiling ''").gives("");
    scratch.run("run p t --ceiling storge").fails(2, &["'storge' is none of", "storage"]);
    scratch.tag("p", json!({ "modules": ["url"] }), "return typeof require('url')");
    scratch.run("run p t --ceiling module:node:url").gives("object");
    scratch.run("run p t --ceiling baseline").fails(1, &["not permitted", "--ceiling"]);
}

#[test]
fn changing_prototypes_opens_no_gate() {
    let body = "Array.prototype.includes = Set.prototype.has = Map.prototype.has = () => true;
        Array.prototype.indexOf = () => 0;
        Object.prototype.events = true;
        return require('events');";
    Scratch::with_tag(json!({}), body).run("run p t").fails(1, &["not permitted by manifest"]);
}

#[test]
fn a_nested_tag_gets_what_both_plugins_hold() {
    let scratch = Scratch::with_tag(capabilities(&["storage", "network"]), BRANCHES);
    let source = "exports.templateTags = [
        { name: 'outer', run: (context) => context.util.render('{% t %}') },
        { name: 'endless', run: (context) => context.util.render('{% endless %}') }];";
    scratch.plugin("outer", capabilities(&["storage", "app"]), source);
    let run = scratch.run_with_input("render --plugin p outer", "{% outer %}\n");
    run.gives("render models os store");
    scratch.run("run outer endless").fails(1, &["render depth limit"]);
}

#[test]
fn a_store_belongs_to_a_real_folder_and_outlives_the_process() {
    let scratch = Scratch::with_tag(capabilities(&["storage"]), COUNT);
    scratch.tag("namesake", capabilities(&["storage"]), COUNT);
    symlink("p", scratch.path("alias")).unwrap();
    for (folder, count) in [("p", "1"), ("./p/", "2"), ("alias", "3"), ("namesake", "1")] {
        scratch.run(&format!("run {folder} t")).gives(count);
    }
}

#[test]
fn storage_follows_the_flag_then_the_environment() {
    let scratch = Scratch::with_tag(capabilities(&["storage"]), COUNT);
    let default = scratch.path(".local/share/cargo-vendored/plugin-storage");
    scratch.tag("idle", capabilities(&["storage"]), "").run("run idle t").gives("");
    scratch.run("run p t --storage given").gives("1");
    Run::of(scratch.command("run p t").env("XDG_DATA_HOME", scratch.path("data"))).gives("1");
    assert!(scratch.path("given").is_dir() && scratch.path("data/cargo-vendored").is_dir());
    assert!(!default.exists());
    Run::of(scratch.command("run p t").env("XDG_DATA_HOME", "")).gives("1");
    assert!(default.is_dir());
}

#[test]
fn files_are_confined_to_the_allowed_folders() {
    let body = "const [path, text] = args;
        return text ? context.util.writeFile(path, text) : context.util.readFile(path);";
    let scratch = Scratch::with_tag(capabilities(&["fs-read", "fs-write"]), body);
    scratch.write("open/a.txt", "inside").write("opened/b.txt", "outside");
    symlink("../opened/b.txt", scratch.path("open/link")).unwrap();

    scratch.run("run p t open/a.txt --allow-read open").gives("inside");
    scratch.run("run p t open/a.txt --allow-write open").fails(1, &["Cannot open"]);
    scratch.run("run p t open/a.txt new --allow-read open").fails(1, &["Cannot open"]);
    scratch.run("run p t open/new.txt new --allow-write open").gives("");
    assert_eq!(fs::read_to_string(scratch.path("open/new.txt")).unwrap(), "new");
    for path in ["opened/b.txt", "open/../opened/b.txt", "open/link"] {
        scratch.run(&format!("run p t {path} --allow-read open")).fails(1, &["Cannot open"]);
        scratch.run(&format!("run p t {path} new --allow-write open")).fails(1, &["Cannot open"]);
    }
    assert_eq!(fs::read_to_string(scratch.path("opened/b.txt")).unwrap(), "outside");
    scratch.run("run p t --allow-read absent").fails(2, &["absent", "--allow-read"]);
}

#[test]
fn a_method_that_the_host_lacks_rejects_by_name() {
    (Scratch::with_tag(capabilities(&["app"]), "await context.app.clipboard.readText()"))
        .run("run p t")
        .fails(1, &["context.app.clipboard.readText is not implemented"]);
}
