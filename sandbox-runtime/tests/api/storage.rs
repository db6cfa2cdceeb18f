use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use sandbox_runtime::{Limits, Plugin, Sandbox, calls};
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

#[test]
fn a_log_opens_as_editors_save_it_and_at_whichever_byte_a_crash_cut_it() {
    let last = r#"["é\"\u00e9",  "😀"]"#;
    let (folder, plugin) = (tempfile::tempdir().unwrap(), storing("a"));
    let reader = open(folder.path());
    for missing in 0..last.len() {
        let header = json!({ "format": 1, "plugin": "a", "generation": missing });
        let whole = format!("\u{feff}{header}\r\n[\"k\",\"v\"]\r\n\r\n{last}").into_bytes();
        fs::write(log_of(folder.path(), "a"), &whole[..whole.len() - missing]).unwrap();
        let mut expected = vec![json!({ "key": "k", "value": "v" })];
        expected.extend((missing == 0).then(|| json!({ "key": "é\"é", "value": "😀" })));
        assert_eq!(store(&reader, &plugin, json!(["all"])), json!(expected), "{missing}");
        store(&open(folder.path()), &plugin, json!(["setItem", "n", 1]));
        expected.push(json!({ "key": "n", "value": "1" }));
        assert_eq!(store(&reader, &plugin, json!(["all"])), json!(expected), "{missing}");
    }
}

#[test]
fn a_last_line_that_is_whole_but_wrong_is_not_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let log = "{\"format\":1,\"plugin\":\"a\",\"generation\":5}\n[\"k\" \"v\"]";
    fs::write(log_of(folder.path(), "a"), log).unwrap();
    let write = ["setItem".into(), "n".into(), 1.into()];
    let refused = thrown(open(folder.path()).run_tag(&storing("a"), "t", &write));
    assert!(refused.message.contains("damaged"));
    assert_eq!(fs::read_to_string(log_of(folder.path(), "a")).unwrap(), log);
}

#[test]
fn many_removals_keep_the_order_of_the_rest() {
    let folder = tempfile::tempdir().unwrap();
    let sets = (0..100_000).map(|key| format!("[\"{key}\",\"\"]\n"));
    let removals = (0..99_998).map(|key| format!("[\"{key}\",null]\n"));
    let header = "{\"format\":1,\"plugin\":\"a\",\"generation\":5}\n".to_owned();
    let again = "[\"0\",\"\"]\n[\"99998\",\"\"]\n".to_owned();
    let log: String = [header].into_iter().chain(sets).chain(removals).chain([again]).collect();
    fs::write(log_of(folder.path(), "a"), log).unwrap();
    let expected = ["99998", "99999", "0"].map(|key| json!({ "key": key, "value": "" }));
    assert_eq!(store(&open(folder.path()), &storing("a"), json!(["all"])), json!(expected));
}

#[test]
fn any_string_survives_as_a_key_and_as_a_value() {
    let texts = r#"const units = ['\ud83d', '\ude00', '\ufffd', '\\', 'ud83d', '"', '\0', '\n', 'é', ''];
        const texts = [...new Set(units.flatMap((a) => units.flatMap((b) => [a + b, a + 'x' + b])))];"#;
    let with_texts = |body| tag_with(can("storage"), &format!("{texts}\n{body}")).with_id("a");
    let write = with_texts("for (const text of texts) await context.store.setItem(text, text)");
    let read = with_texts(
        "const all = await context.store.all();
        const got = await Promise.all(texts.map((text) => context.store.getItem(text)));
        return texts.filter((text, at) => [got[at], all[at].key, all[at].value].some((it) => it !== text)).length",
    );
    let folder = tempfile::tempdir().unwrap();
    let writer = open(folder.path());
    run(&writer, &write).unwrap();
    for reader in [writer, open(folder.path())] {
        assert_eq!(run(&reader, &read).unwrap(), "0");
    }

    let own_store = Sandbox::builder().answer(|_: calls::StoreSetItem, _| async { Ok(()) }).build();
    assert!(thrown(run(&own_store, &write)).message.contains("half a surrogate pair"));
}

#[test]
fn zeros_that_a_crash_left_and_an_emptied_file_do_not_disable_a_store() {
    let folder = tempfile::tempdir().unwrap();
    let torn = "{\"format\":1,\"plugin\":\"a\",\"generation\":5}\n[\"k\",\"v\"]\n\0\0\0end\"]\n";
    for (log, kept) in [(torn, json!("v")), ("", Value::Null)] {
        fs::write(log_of(folder.path(), "a"), log).unwrap();
        store(&open(folder.path()), &storing("a"), json!(["setItem", "n", 1]));
        let get = |key| store(&open(folder.path()), &storing("a"), json!(["getItem", key]));
        assert_eq!([get("k"), get("n")], [kept, json!("1")]);
    }
}
