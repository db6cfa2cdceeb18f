use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use sandbox_runtime::{Limits, Plugin, Sandbox};
use serde_json::{Value, json};

use crate::support::*;

fn storing(id: &str) -> Plugin {
    tag_with(can("storage"), "return JSON.stringify(await context.store[args.shift()](...args))")
        .with_id(id)
}

fn store(sandbox: &Sandbox, plugin: &Plugin, args: Value) -> Value {
    serde_json::from_str(&sandbox.run_tag(plugin, "t", args.as_array().unwrap()).unwrap()).unwrap()
}

fn open(folder: &Path) -> Sandbox {
    Sandbox::builder().storage(folder).build()
}

fn log_of(folder: &Path, id: &str) -> PathBuf {
    folder.join(digest(id.as_bytes())).with_extension("jsonl")
}

#[test]
fn two_hosts_on_one_folder_agree_with_a_plain_map() {
    let folder = tempfile::tempdir().unwrap();
    let (hosts, plugin) = ([open(folder.path()), open(folder.path())], storing("a"));
    let (mut random, mut model) = (fastrand::Rng::with_seed(3), BTreeMap::new());
    for step in 0..200 {
        let (host, key) =
            (&hosts[random.usize(..2)], ["a", "__proto__", "../é\n"][random.usize(..3)]);
        let value = step.to_string().repeat(random.usize(..3000));
        match random.u8(..40) {
            0 => drop((store(host, &plugin, json!(["clear"])), model.clear())),
            1..6 => drop((store(host, &plugin, json!(["removeItem", key])), model.remove(key))),
            6..25 => drop((
                store(host, &plugin, json!(["setItem", key, value])),
                model.insert(key, value),
            )),
            _ => assert_eq!(store(host, &plugin, json!(["getItem", key])), json!(model.get(key))),
        }
    }
    assert_eq!(
        store(&open(folder.path()), &plugin, json!(["all"])).as_array().unwrap().len(),
        model.len()
    );
    assert_eq!(store(&hosts[0], &storing("b"), json!(["all"])), json!([]));
    assert!(fs::metadata(log_of(folder.path(), "a")).unwrap().len() < 150_000);
}

#[test]
fn a_format_1_store_opens_also_after_a_crash_in_a_write() {
    let folder = tempfile::tempdir().unwrap();
    let mut log = fs::File::create(log_of(folder.path(), "a")).unwrap();
    log.write_all(b"{\"format\":1,\"plugin\":\"a\",\"generation\":5}\n[\"k\",\"v\"]\n[\"gone\",\"v\"]\n[\"gone\",null]\n[\"k\",\"a torn li").unwrap();
    store(&open(folder.path()), &storing("a"), json!(["setItem", "n", 1]));
    let all = store(&open(folder.path()), &storing("a"), json!(["all"]));
    assert_eq!(all, json!([{ "key": "k", "value": "v" }, { "key": "n", "value": "1" }]));
}

#[test]
fn a_damaged_store_is_named_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(log_of(folder.path(), "a"), "not json\n").unwrap();
    assert!(
        thrown(open(folder.path()).run_tag(&storing("a"), "t", &["clear".into()]))
            .message
            .contains("damaged")
    );
    assert_eq!(fs::read(log_of(folder.path(), "a")).unwrap(), b"not json\n");
}

#[test]
fn writes_that_are_not_awaited_still_happen_in_order() {
    let folder = tempfile::tempdir().unwrap();
    let hasty =
        tag_with(can("storage"), "for (let i = 0; i <= 20; i++) context.store.setItem('k', i)")
            .with_id("a");
    run(&open(folder.path()), &hasty).unwrap();
    assert_eq!(store(&open(folder.path()), &storing("a"), json!(["getItem", "k"])), "20");
}

#[test]
fn a_full_store_refuses_the_write_and_keeps_the_rest() {
    let folder = tempfile::tempdir().unwrap();
    let sandbox = Sandbox::builder()
        .storage(folder.path())
        .limits(Limits { storage: 100, ..Limits::default() })
        .build();
    store(&sandbox, &storing("a"), json!(["setItem", "k", "v"]));
    let refused =
        sandbox.run_tag(&storing("a"), "t", &["setItem".into(), "k".into(), "x".repeat(99).into()]);
    assert!(thrown(refused).message.contains("storage limit"));
    assert_eq!(store(&sandbox, &storing("a"), json!(["getItem", "k"])), "v");
}
