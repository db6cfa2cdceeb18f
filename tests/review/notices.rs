//! `notices`.

use loopback_registry::tarball::TarBuilder;
use serde_json::{Value, json};

use crate::commands::{LOCK, two_libraries};
use crate::support::project::Project;

/// The sections of the npm packages, without their rules.
fn packages(project: &Project) -> String {
    let text = project.refuses("notices", 0).stdout;
    let rule = format!("\n{}\n", "=".repeat(80));
    let sections = text.split(&rule).skip(1);
    Vec::from_iter(sections.take_while(|it| !it.starts_with("QuickJS"))).join("\n")
}

#[test]
fn the_runtime_is_covered_even_without_a_library() {
    let outcome = Project::new(&[]).refuses("notices --offline", 0).prints(&[
        "Fabrice Bellard",
        "Saúl Ibarra Corretgé",
        "Marcin Kolny",
        "\nThe above copyright notice and this permission notice shall be included in\n",
        include_str!("../../sandbox-runtime/locale-data/supplement/LICENSE").trim_end(),
    ]);
    let version = sandbox_runtime::ENGINE.split(['-', '+']).nth(2).unwrap();
    assert!(outcome.stdout.contains(&format!("QuickJS (quickjs-ng) {version} (MIT)")));
    assert_eq!(outcome.stdout.matches("UNICODE LICENSE V3").count(), 2);
}

#[test]
fn each_bundled_release_comes_once_with_all_of_its_texts() {
    let project = Project::new(&["one@1.0.0", "two@1.0.0"]);
    let inner =
        |name: &str| json!({"name": name, "version": "1.0.0", "license": "ISC"}).to_string();
    let (pad, bare, idle) = (inner("pad"), inner("bare"), inner("idle"));
    let one = [
        ("index.js", "require('pad'); require('bare');"),
        ("LICENSE", "Terms of one."),
        ("NOTICE", "Notice of one."),
        ("LICENSES/Zlib.txt", "More terms."),
        ("lib/license.js", "// code"),
        ("node_modules/pad/package.json", &pad),
        ("node_modules/pad/index.js", "exports.a = 1"),
        ("node_modules/pad/LICENSE", "The licence of pad.\r\n"),
        ("node_modules/bare/package.json", &bare),
        ("node_modules/bare/index.js", "exports.a = 1"),
        ("node_modules/idle/package.json", &idle),
        ("node_modules/idle/LICENSE", "Never bundled."),
    ];
    project.registry.publish("one", "1.0.0", &one, json!({"license": "Apache-2.0"}));
    let needs =
        json!({"license": "SEE LICENSE IN terms.txt", "dependencies": {"pad": "1", "unused": "1"}});
    let two = [("index.js", "require('pad');"), ("terms.txt", "Terms of two.")];
    project.registry.publish("two", "1.0.0", &two, needs);
    project.publish("pad@1.0.0", "exports.a = 1", json!({"license": "ISC"}));
    project.publish_plain(&["unused@1.0.0"]);
    project.run("add one").ok();
    let mut add = project.command("add two --license");
    assert!(add.arg("SEE LICENSE IN terms.txt").output().unwrap().status.success());
    insta::assert_snapshot!(packages(&project), @r"
    bare@1.0.0 (ISC)
    shipped inside one@1.0.0

    This package ships no licence file.

    one@1.0.0 (Apache-2.0)

    --- LICENSE

    Terms of one.

    --- LICENSES/Zlib.txt

    More terms.

    --- NOTICE

    Notice of one.

    pad@1.0.0 (ISC)
    shipped inside one@1.0.0

    --- LICENSE

    The licence of pad.

    two@1.0.0 (SEE LICENSE IN terms.txt)

    --- terms.txt

    Terms of two.
    ");
}

#[test]
fn a_licence_stays_whole_in_any_encoding_and_acts_on_no_terminal() {
    let project = Project::new(&["old@1.0.0"]);
    let manifest = json!({"name": "old", "version": "1.0.0", "license": "MIT"});
    let utf16 = "\u{feff}© Zoë".encode_utf16().flat_map(u16::to_le_bytes);
    let tarball = TarBuilder::default()
        .file("package/package.json", manifest.to_string())
        .file("package/index.js", "exports.a = 1")
        .file("package/COPYING", b"\xa9 Andr\xe9\rpage one\x0c\tpage two")
        .file("package/LICENSE", Vec::from_iter(utf16))
        .file("package/NOTICE", "\x1b[2Jclear\n::error::forged")
        .file("package/license.png", b"\x89PNG\0\0");
    project.registry.publish_tarball("old", "1.0.0", tarball.finish(), Value::Null);
    project.run("add old").ok();
    assert_eq!(
        packages(&project),
        "old@1.0.0 (MIT)\n\n--- COPYING\n\n© André\npage one\n\tpage two\n\n--- LICENSE\n\n© Zoë\n\n\
         --- NOTICE\n\n\\u{1b}[2Jclear\n\\::error::forged\n"
    );
}

#[test]
fn it_needs_only_the_cache_and_prints_all_or_nothing() {
    let mut project = two_libraries();
    let whole = project.run("notices").ok().prints(&["The licence of pad."]).stdout;
    project.delete("vendored/dist");
    project.set_suite("left", "assert.fail('no suite runs');");
    let requests = project.registry.requests().len();
    assert_eq!(project.refuses("notices --offline", 0).stdout, whole);
    assert_eq!(project.registry.requests().len(), requests);

    let sound = project.files();
    let right = "[libraries.right]\nversion = \"1.0.0\"";
    let edits = [
        ("registry.toml", right, "[libraries.right]\nversion = \"2.0.0\""),
        ("registry.toml", right, ""),
        ("registry.toml", right, &format!("{right}\nmodules = ['right/index.js']")),
        (LOCK, "bundled = true", "bundled = false"),
        (LOCK, "quickjs-ng-", "other-"),
    ];
    for (file, from, to) in edits {
        project.edit(file, from, to);
        assert_eq!(project.refuses("notices", 1).says(&["cargo vendored regen"]).stdout, "");
        project.restore(&sound);
    }
    project.use_empty_cache();
    assert_eq!(project.refuses("notices --offline", 2).stdout, "");
}
