use cargo_vendored::lock::LockFile;
use cargo_vendored::manifest::Manifest;
use cargo_vendored::snapshot::Snapshot;

use crate::commands::{LOCK, two_libraries};
use crate::support::project::Project;

const MANIFEST: &str = include_str!("../fixtures/format-1/registry.toml");
const FIXTURE_LOCK: &str = include_str!("../fixtures/format-1/registry.lock");
const SNAPSHOT: &str = include_str!("../fixtures/format-1/snapshot.toml");

#[test]
fn a_checkout_with_crlf_and_boms_is_clean() {
    let project = two_libraries();
    project.write(
        "vendored/left/entry.js",
        "module.exports = { ...require('left'), text: `a\nb` };\n",
    );
    project.run("regen").ok();
    for (path, bytes) in project.files().into_iter().filter(|(path, _)| !path.ends_with(".bin")) {
        project.write(
            &path,
            format!("\u{feff}{}", String::from_utf8(bytes).unwrap().replace('\n', "\r\n")),
        );
    }
    for command in ["check", "guardrail", "regen --locked", "regen"] {
        project.refuses(command, 0);
    }
}

#[test]
fn mistakes_in_registry_toml_have_a_line_and_a_cure() {
    let project = Project::empty();
    for (from, to, message) in [
        ("\"1.0.0\"", "\"^1.0.0\"", "`^1.0.0`, which is not an exact version"),
        ("\"1.0.0\"", "\"v1.0.0\"", "not an exact version"),
        ("dynamic-code", "dynamic_code", "did you mean `dynamic-code`?"),
        ("[bundler]", "[bundlr]", "did you mean `bundler`?"),
        ("min-age-days", "min-age", "did you mean `min-age-days`?"),
        ("\"MIT\"", "\"MIT OR ISC\"", "not one SPDX licence"),
        ("\"64KiB\"", "\"big\"", "is not a size"),
        ("[libraries.core]", "[libraries.\"../core\"]", "cannot be a library's name"),
        ("\"plugins only\"", "\" \"", "`sandbox-only` is empty"),
        ("GHSA-2222-3333-4444", "CVE-2020-1", "is not a GHSA id"),
        ("2030-01-31", "\"soon\"", "is not a date"),
    ] {
        let line = MANIFEST.lines().position(|line| line.contains(from)).unwrap() + 1;
        project.write("registry.toml", MANIFEST.replacen(from, to, 1));
        project.refuses("guardrail", 2).says(&[
            message,
            &format!("registry.toml:{line}\n"),
            "hint:",
        ]);
    }
}

#[test]
fn a_newer_format_says_to_update_the_tool() {
    let project = Project::new(&[]);
    for file in [LOCK, "registry.toml"] {
        project.edit(file, "format = 1", "format = 2\nunheard-of = true");
        project.refuses("regen", 2).says(&[&format!("{file} has format 2"), "update the tool"]);
    }
}

/// These files are never regenerated: every later release must open them.
#[test]
fn format_1_files_open() {
    let manifest = Manifest::parse(MANIFEST.to_owned()).unwrap();
    assert_eq!(manifest.libraries["core"].max_size, Some(65_536));
    assert_eq!(manifest.waivers[0].expires, jiff::civil::date(2030, 1, 31));
    let lock = LockFile::parse(FIXTURE_LOCK, &manifest).unwrap().lock;
    assert!(lock.libraries["@scope/addon"].peers.contains("core"));
    assert!(lock.libraries.values().all(|library| library.is_sealed()));
    assert!(lock.bundler.unwrap().is_sealed());
    assert_eq!(
        toml::from_str::<Snapshot>(SNAPSHOT).unwrap().modules["core"].exports["run"],
        "function"
    );
}

#[test]
fn mangled_files_are_errors_and_never_panics() {
    let manifest = Manifest::parse(MANIFEST.to_owned()).unwrap();
    let pieces =
        ["é", "\"", "\n", "[", "=", "@", "\n<<<<<<< a\n", "\n=======\n", "\n>>>>>>> b\n", ""];
    let mut random = fastrand::Rng::with_seed(1);
    let mut mangle = |text: &str| {
        let start = random.usize(..text.len());
        let end = text.len().min(start + random.usize(..12));
        [&text[..start], pieces[random.usize(..pieces.len())], &text[end..]].concat()
    };
    let mut errors = 0;
    for _ in 0..300 {
        let text = mangle(MANIFEST);
        let lines = text.lines().count() as u32 + 1;
        if let Err(problem) = Manifest::parse(text) {
            assert!(problem.code == "format" || problem.line.is_some_and(|line| line <= lines));
            errors += 1;
        }
        errors += usize::from(LockFile::parse(&mangle(FIXTURE_LOCK), &manifest).is_err());
    }
    assert!(errors > 300);
}

#[test]
fn edits_lose_no_comment_in_any_layout() {
    let head = "format = 1\napp.path = \".\"\nbundler.esbuild = \"0.28.2\"\n";
    let version = "2.0.0".parse().unwrap();
    let new = cargo_vendored::manifest::NewLibrary {
        name: "new.js",
        version: &version,
        modules: &[],
        dynamic_code: false,
        sandbox_only: None,
        licenses: &[],
        overrides: &[],
    };
    for libraries in [
        "[libraries.a]\nversion = \"1.0.0\"\n# uses = []\n",
        "[libraries]\na = { version = \"1.0.0\" } # why\n",
        "libraries.a.version = \"1.0.0\"\n",
        "libraries = { a = { version = \"1.0.0\" } }\n",
    ] {
        let before = Manifest::parse(format!("{head}{libraries}")).unwrap();
        let added = before.with_library(&new).unwrap();
        assert_eq!(added.without_library("new.js").unwrap().text, before.text);
        let edited =
            added.with_pin("a", &version).unwrap().with_uses("a", &["URL".into()]).unwrap();
        assert!(
            edited.libraries["a"].version == version && edited.libraries["a"].uses.contains("URL")
        );
    }

    let a = "\n# about a\n[libraries.a]\nversion = \"1.0.0\"\n";
    let (section, rest) =
        ("\n# the libraries\n", "\n[policy]\n\n[libraries.b]\nversion = \"1.0.0\"\n");
    let both = Manifest::parse(format!("{head}{section}{a}{rest}")).unwrap();
    assert_eq!(both.without_library("a").unwrap().text, format!("{head}{section}{rest}"));
}
