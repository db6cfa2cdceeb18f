use std::collections::BTreeMap;

use fastrand::Rng;

use super::{apply, make};
use crate::model::patch::{Patch, PatchDialect, PatchOwner};
use crate::npm::{PackageFile, PackageJson, UnpackedPackage};

const MANIFEST: &str = r#"{"name": "left", "version": "1.0.0"}"#;

fn package(files: &[(&str, &str)]) -> UnpackedPackage {
    let files = files.iter().chain(&[("package.json", MANIFEST)]).map(|(path, text)| {
        (path.to_string(), PackageFile { bytes: text.as_bytes().into(), executable: false })
    });
    let package_json = PackageJson::parse(MANIFEST.as_bytes(), false).unwrap();
    UnpackedPackage { package_json, files: files.collect() }
}

fn patch(text: impl AsRef<[u8]>, dialect: PatchDialect) -> Patch {
    Patch::new(PatchOwner::App, "a.patch".into(), text.as_ref(), dialect)
}

/// The file `a.js` after these hunks, or the error.
fn patched(source: &str, hunks: &str, dialect: PatchDialect) -> String {
    let patch = patch(format!("--- a/a.js\n+++ b/a.js\n{hunks}"), dialect);
    match apply(&package(&[("a.js", source)]), &patch) {
        Ok(package) => String::from_utf8(package.files["a.js"].bytes.clone()).unwrap(),
        Err(error) => error.to_string(),
    }
}

/// Few and awkward lines, so that they repeat and look like a patch's own.
fn random_package(rng: &mut Rng, line_ends: &[&str]) -> UnpackedPackage {
    let lines =
        ["a", "b", "", " ", "- ", "-- x", "++ y", "@@ -1 +1 @@", "\\ z", "diff --git a b", "é"];
    let mut files = BTreeMap::new();
    for path in ["a.js", "a/b/c.js", "with space.js", "é\".js"] {
        let end = *rng.choice(line_ends).unwrap();
        let text = Vec::from_iter((0..rng.usize(..14)).map(|_| *rng.choice(&lines).unwrap()));
        files.extend((rng.u8(..5) > 0).then(|| (path, text.join(end))));
    }
    package(&Vec::from_iter(files.iter().map(|(path, text)| (*path, &**text))))
}

#[test]
fn a_made_patch_gives_the_edited_files() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..2000 {
        let [before, after] = [(); 2].map(|()| random_package(&mut rng, &["\n", "\r\n"]));
        let text = make(&before.files, &after.files).unwrap();
        if !text.is_empty() {
            let shown = String::from_utf8_lossy(&text);
            let patched = apply(&before, &patch(&text, PatchDialect::Exact));
            assert!(patched.is_ok_and(|it| it.files == after.files), "{shown:?}");
        }
    }
}

#[test]
fn a_patch_saved_another_way_has_the_same_hash_and_result() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..300 {
        let [before, after] = [(); 2].map(|()| random_package(&mut rng, &["\n"]));
        let clean = String::from_utf8(make(&before.files, &after.files).unwrap()).unwrap();
        let windows = clean.replace('\n', "\r\n");
        let hash = patch(&clean, PatchDialect::Exact).locked.sha256;
        let unended = clean.strip_suffix('\n').filter(|it| !it.ends_with('\n')).unwrap_or(&clean);
        for saved in [&format!("\u{feff}{clean}"), &format!("\u{feff}{windows}"), &windows, unended]
        {
            let saved = patch(saved, PatchDialect::Exact);
            assert_eq!(saved.locked.sha256, hash);
            assert!(clean.is_empty() || apply(&before, &saved).unwrap().files == after.files);
        }
    }
}

#[test]
fn a_crlf_file_keeps_its_line_ends_whatever_became_of_the_patchs() {
    let made = "--- a/a.js\n+++ b/a.js\n@@ -1,2 +1,2 @@\n a\r\n-b\r\n+c\r\n";
    let unix = made.replace('\r', "");
    for saved in [made, &unix, &unix.replace('\n', "\r\n"), &made.replace('\n', "\r\n")] {
        let saved = patch(saved, PatchDialect::Exact);
        assert_eq!(saved.locked.sha256, patch(made, PatchDialect::Exact).locked.sha256);
        let patched = apply(&package(&[("a.js", "a\r\nb\r\n")]), &saved).unwrap();
        assert_eq!(patched.files["a.js"].bytes, b"a\r\nc\r\n");
    }
}

#[test]
fn a_damaged_patch_never_crashes() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..3000 {
        let [before, after] = [(); 2].map(|()| random_package(&mut rng, &["\n", "\r\n"]));
        let mut text = make(&before.files, &after.files).unwrap();
        let at = rng.usize(..=text.len());
        let splinter = rng.choice(["", "\n", "0", "9", "-", "+", "18446744073709551614", "\\"]);
        text.splice(at..(at + rng.usize(..3)).min(text.len()), splinter.unwrap().bytes());
        for dialect in [PatchDialect::Exact, PatchDialect::Yarn] {
            let result = apply(&before, &patch(&text, dialect));
            assert!(result.map_or(true, |it| it.files.contains_key("package.json")));
        }
    }
}

#[test]
fn a_hunk_moves_only_to_the_one_place_that_it_matches() {
    let hunk = "@@ -1,2 +1,2 @@\n a\n-b\n+c\n";
    let exact = |source| patched(source, hunk, PatchDialect::Exact);
    assert_eq!(exact("x\ny\na\nb\n"), "x\ny\na\nc\n");
    assert_eq!(exact("a\nb\na\nb\n"), "a\nc\na\nb\n");
    assert!(exact("x\na\nb\na\nb\n").ends_with("matches several other places"));
    assert!(exact("A\nb\n").ends_with("does not match"));
    assert!(exact("a \nb\n").ends_with("does not match"));
    assert_eq!(patched("a \nb\n", hunk, PatchDialect::Pnpm), "a \nc\n");
    assert!(patched("a\n", "@@ -1,0 +2 @@\n+b\n", PatchDialect::Exact).ends_with("has no context"));

    let far = |lines| {
        let dialect = PatchDialect::PatchPackage { folder: String::new() };
        patched(&("x\n".repeat(lines) + "a\nb\n"), hunk, dialect)
    };
    assert!(far(20).ends_with("a\nc\n") && far(21).ends_with("does not match"));
}

#[test]
fn lines_that_a_hunk_does_not_count_are_never_passed_over() {
    for hunks in ["@@ -1 +1 @@\n-a\n+b\n+c\n", "@@ -1 +1 @@\n-a\n+b\n\n@@ -2 +2 @@\n-z\n+y\n"] {
        assert!(patched("a\nz\n", hunks, PatchDialect::Exact).contains("no hunk's header counts"));
    }
}

#[test]
fn modes_copies_binary_files_and_mail_as_git_writes_them() {
    let text = "From 0 Mon Sep 17 00:00:00 2001\nSubject: a fix\n\n- one\n---\n a.js | 0\n\n\
        diff --git a/a.js b/b.js\nold mode 100644\nnew mode 100755\ncopy from a.js\ncopy to b.js\n\
        diff --git a/data b/data\nnew file mode 100644\nGIT binary patch\nliteral 3\nKcmZQzWC8#H2LJ>B\n\n\
        literal 0\nHcmV?d00001\n\n-- \n2.39.5\n";
    let files =
        apply(&package(&[("a.js", "a\n")]), &patch(text, PatchDialect::Exact)).unwrap().files;
    assert_eq!(files["b.js"], PackageFile { executable: true, ..files["a.js"].clone() });
    assert_eq!(files["data"].bytes, [0, 1, 2]);
}
