//! `diff --base`, in real git repositories.

use std::fs;

use serde_json::{Value, json};

use super::assert_rows;
use crate::commands::released::released_project;
use crate::commands::{LOCK, two_libraries};
use crate::support::project::{ESBUILD, OTHER_PLATFORM, Outcome, Project};

fn committed() -> Project {
    let project = two_libraries();
    project.commit();
    project
}

fn names(report: &Value) -> Vec<&str> {
    report["libraries"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect()
}

#[test]
fn the_reviewer_gets_the_authors_report_and_no_file_of_git_changes() {
    let project = committed();
    let formats = ["text", "markdown", "json"];
    let authors = formats.map(|it| project.run(&format!("diff left --format {it}")).ok().stdout);
    project.branch("left", "upgrade left");
    project.delete("vendored/dist");
    project.write("staged.txt", "");
    project.git("add staged.txt").ok();
    for (format, authors) in formats.iter().zip(authors) {
        let reviewers = project.refuses(&format!("diff --base main --format {format}"), 0);
        assert_eq!(reviewers.stdout, authors);
    }
    assert_eq!(project.refuses("diff --base HEAD", 0).stdout, "No library differs.\n");
}

#[test]
fn added_and_removed_libraries_and_dependencies_alone() {
    let project = committed();
    project.publish_plain(&["pad@1.1.0", "new@1.0.0"]);
    for command in ["upgrade left --deps", "remove right", "add new --sandbox-only why"] {
        project.run(command).ok();
    }
    let outcome = project.refuses("diff --base HEAD", 0);
    assert_rows(
        &outcome,
        &[
            "left stays at 1.0.0",
            "package moved    pad 1.0.0 -> 1.1.0 (bundled)",
            "new 1.0.0 is new to the lock",
            "setting          sandbox-only: not set -> \"why\"",
            "+++ new@1.0.0/index.js",
            "right 1.0.0 is removed",
            "package removed  right 1.0.0 (MIT, bundled)",
            "exports removed  right: the module itself, version",
        ],
    );
    let report = project.run("diff --base HEAD --format json").ok().json();
    assert_eq!(names(&report), ["left", "new", "right"]);
    assert_eq!(report["libraries"][2]["version"], json!({"before": "1.0.0", "after": null}));
}

#[test]
fn entry_files_build_steps_and_suites_are_compared_with_those_of_the_revision() {
    let project = two_libraries();
    let entry = "module.exports = { ...require('left'), ...require('./generated/more.js') };\n";
    project.write("vendored/left/entry.js", entry);
    project.write("vendored/left/build.js", "exports['more.js'] = 'exports.old = 1';\n");
    project.run("regen").ok();
    project.commit();
    project.edit("vendored/left/build.js", "old", "fresh");
    project.edit("vendored/left/entry.js", "{ ...", "{ url: () => URL, ...");
    project.set_suite("right", "");
    project.run("regen --accept URL").ok();
    assert_rows(
        &project.refuses("diff --base main", 0).prints(&["+++ vendored/right/regression.test.js"]),
        &[
            "setting           uses: not set -> [\"URL\"]",
            "file changed      vendored/left/entry.js (+1 -1 lines)",
            "exports added     left: fresh, url",
            "exports removed   left: old",
            "authority gained  URL",
            "+exports['more.js'] = 'exports.fresh = 1';",
        ],
    );
}

#[test]
fn settings_show_even_where_no_byte_of_a_bundle_changes() {
    let project = committed();
    project.edit("registry.toml", "[libraries.left]", "[libraries.left]\ndynamic-code = true");
    project.edit("registry.toml", "[libraries.right]", "[libraries.right]\nuses = ['fetch']");
    project.edit("registry.toml", "\"Zlib\"", "\"GPL-3.0-only\"");
    let waiver = "[[waivers]]\nid = 'x'\nlibrary = 'left'\nreason = 'why'\nexpires = 2030-01-31\n";
    project.write("registry.toml", project.read("registry.toml") + waiver);
    project.run("regen").ok();
    assert_rows(
        &project.refuses("diff --base main", 0).prints(&["\"expires\":\"2030-01-31\""]),
        &[
            "setting  policy.licenses: gains \"GPL-3.0-only\", loses \"Zlib\"",
            "setting  dynamic-code: not set -> true",
            "setting  uses: not set -> [\"fetch\"]",
        ],
    );
}

#[test]
fn each_side_is_built_with_its_own_bundler() {
    let project = committed();
    project.publish_bundler("0.25.12");
    project.edit("registry.toml", ESBUILD, "0.25.12");
    project.run("regen").ok();
    let outcome = project.refuses("diff --base main", 0);
    assert_rows(&outcome, &[&format!("setting bundler.esbuild: \"{ESBUILD}\" -> \"0.25.12\"")]);
    assert!(!outcome.stdout.contains("Note"), "{}", outcome.stdout);
}

#[test]
fn a_lock_that_is_not_what_the_files_build_fails_and_the_report_is_of_the_files() {
    let project = committed();
    let fails = |shown: &str| {
        project.refuses("diff --base main", 1).prints(&[shown]).says(&["cargo vendored regen"]);
        let markdown = project.refuses("diff --base main --format markdown", 1);
        markdown.prints(&["What stops this upgrade", "registry.lock"]);
        assert_eq!(project.run("diff --base main --format json").json()["ok"], false);
        project.git("restore .").ok();
        project.git("clean --force").ok();
    };
    project.write("vendored/left/entry.js", "module.exports = { ...require('left'), hidden: 1 };");
    fails("left: hidden");
    project.edit("registry.toml", "\"1.0.0\"", "\"2.0.0\"");
    fails("left 1.0.0 -> 2.0.0");
    project.edit(LOCK, "bundled = true", "bundled = false");
    fails("left stays at 1.0.0");

    // Another release's bytecode, with a lock and a `dist/` that agree on it.
    let digest = |project: &Project| {
        let lock = project.read(LOCK);
        lock.lines().find(|line| line.starts_with("bytecode-sha256")).unwrap().to_owned()
    };
    let honest = digest(&project);
    project.run("upgrade left").ok();
    let other = digest(&project);
    let mut libraries = sandbox_runtime::Registry::open_project(&project.root).unwrap().libraries();
    libraries[0].version = "1.0.0".into();
    project.git("restore .").ok();
    project.run("regen --locked").ok();
    project.edit(LOCK, &honest, &other);
    project.write("vendored/dist/registry.bin", sandbox_runtime::Registry::encode(&libraries));
    fails("left stays at 1.0.0");
}

#[test]
fn a_release_that_was_locked_anew_with_other_bytes_fails() {
    let project = committed();
    let bundler = format!("@esbuild/{OTHER_PLATFORM}");
    project.registry.publish(&bundler, ESBUILD, &[("bin/esbuild", "swapped")], Value::Null);
    project.delete(LOCK);
    project.run("regen --relock").ok();
    let outcome = project.refuses("diff --base main", 1).says(&["another hash for @esbuild/plan9"]);
    assert!(!outcome.stdout.contains("No library differs"));
}

#[test]
fn a_revision_that_did_not_match_its_own_lock_is_said_to_be_so() {
    let project = two_libraries();
    project.write("vendored/left/entry.js", "module.exports = { ...require('left'), more: 1 };");
    project.commit();
    project.run("regen").ok();
    project.refuses("diff --base main", 0).prints(&["old side of left", "did not match its lock"]);
}

#[test]
fn a_revision_of_the_first_release_is_rebuilt_with_this_engine() {
    let project = released_project();
    project.commit();
    project.run("regen --update-engine").ok();
    let report = project.refuses("diff --base main --format json", 0).json();
    assert_eq!(names(&report), ["@fixture/dual", "@fixture/own"]);
    assert_eq!(report["settings"][0]["after"], sandbox_runtime::ENGINE);
    assert!(report["notes"][0].as_str().unwrap().contains("another engine"));
}

#[test]
fn a_revision_with_no_project_has_every_library_added() {
    let project = two_libraries();
    project.git("init --initial-branch main").ok();
    project.git("commit --allow-empty --message start").ok();
    let outcome = project.refuses("diff --base main", 0);
    outcome.prints(&["main has no registry.toml", "left 1.0.0 is new", "right 1.0.0 is new"]);
}

#[test]
fn a_project_in_a_subfolder_of_a_sparse_checkout_with_crlf() {
    let project = two_libraries();
    project.write("vendored/right/entry.js", "module.exports = {\n...require('right') };\n");
    project.run("regen").ok();
    project.edit("registry.toml", "\"app\"", "\"../../app\"");
    fs::create_dir_all(project.root.join("plugins/sand box")).unwrap();
    for name in ["registry.toml", "vendored"] {
        fs::rename(project.root.join(name), project.root.join("plugins/sand box").join(name))
            .unwrap();
    }
    project.write("elsewhere/file", "");
    project.commit();
    project.git("config core.autocrlf true").ok();
    project.git("sparse-checkout set plugins app").ok();
    project.delete("plugins");
    project.git("restore .").ok();
    assert!(project.read("plugins/sand box/vendored/right/entry.js").contains("\r\n"));
    let run = |arguments| {
        let folder = project.root.join("plugins/sand box/vendored");
        Outcome::of(project.command(arguments).current_dir(folder)).ok()
    };
    run("upgrade left");
    let before = project.files();
    let report = run("diff --base HEAD --format json").json();
    assert_eq!((names(&report), &report["notes"]), (vec!["left"], &json!([])));
    assert!(project.files() == before);
}

#[test]
fn a_linked_folder_odd_names_a_submodule_and_hooks_are_no_obstacle() {
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = two_libraries();
    project.write("vendored/left/entry.js", "module.exports = { ...require('left') };");
    project.run("regen").ok();
    fs::rename(project.root.join("vendored"), project.root.join("kept")).unwrap();
    symlink("kept", project.root.join("vendored")).unwrap();
    // Some file systems refuse such a name.
    let _ = fs::write(project.root.join(std::ffi::OsStr::from_bytes(b"caf\xe9")), "");
    project.git("init part").ok();
    project.git("-C part commit --allow-empty --message part").ok();
    project.commit();
    let (hook, ran) = (".git/hooks/post-index-change", project.root.join("ran"));
    project.write(hook, format!("#!/bin/sh\ntouch '{}'", ran.display()));
    fs::set_permissions(project.root.join(hook), fs::Permissions::from_mode(0o755)).unwrap();
    assert_eq!(project.run("diff --base main").ok().stdout, "No library differs.\n");
    assert!(!ran.exists());
}

#[test]
fn an_app_that_is_not_in_the_repository_is_taken_as_it_is() {
    let project = two_libraries();
    project.write(".gitignore", "/app");
    project.commit();
    project.run("upgrade left").ok();
    project.refuses("diff --base main", 0).prints(&["left 1.0.0 -> 2.0.0"]);
}

#[test]
fn a_name_that_is_no_commit_gets_its_cure() {
    let project = two_libraries();
    project.refuses("diff --base main", 2).says(&["inside a git repository"]);
    project.commit();
    project.commit();
    for name in ["nope", "--all", "--output=file", "-h", "main..main", "^main", "main:app", ""] {
        project.refuses(&format!("diff --base={name}"), 2).says(&["has no commit", "git fetch"]);
    }
    project.refuses("diff --base :/change", 0);
    project.refuses("diff left --base main", 2).says(&["cannot be used with"]);

    project.git("clone --no-local --depth 1 . shallow").ok();
    let mut command = project.command("diff --base HEAD^");
    let outcome = Outcome::of(command.current_dir(project.root.join("shallow"))).exits(2);
    outcome.says(&["git fetch --unshallow", "fetch-depth"]);
}

#[test]
fn markdown_fits_a_pull_request_however_much_changes() {
    let project = committed();
    let exports = (0..9000).map(|at| format!("exports.name{at} = 1;\n")).collect::<String>();
    project.publish(
        "left@2.0.0",
        &format!("exports.version = exports.pad = ''; {exports}"),
        json!({}),
    );
    project.write("vendored/right/entry.js", "module.exports = { ...require('right') };");
    project.set_suite("left", "");
    project.run("upgrade left right").ok();
    let outcome = project.run("diff --base main --format markdown").ok();
    assert!(outcome.stdout.len() < 65_536);
    outcome.prints(&["1 of the tables", "changed files.**", "+++ vendored/right/entry.js"]);
}
