//! Apps that real package managers patched, against what Node gave in them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::project::{Project, files_under};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/patched-apps");

/// A project around a recorded app, whose suites expect Node's answers, and that app's case.json.
pub fn recorded_app(name: &str) -> (Project, Value) {
    let read = |path: &str| -> Value {
        serde_json::from_slice(&fs::read(Path::new(FIXTURES).join(path)).unwrap()).unwrap()
    };
    let (project, case) = (Project::empty(), read(&format!("{name}/case.json")));
    for package in read("packages.json").as_array().unwrap() {
        let (manifest, files) = (&package["manifest"], package["files"].as_object().unwrap());
        let files = Vec::from_iter(files.iter().map(|(path, it)| (&**path, it.as_str().unwrap())));
        let [name, version] = ["name", "version"].map(|key| manifest[key].as_str().unwrap());
        project.registry.publish(name, version, &files, manifest.clone());
    }
    for (path, bytes) in files_under(&Path::new(FIXTURES).join(name)) {
        project.write(&format!("app/{path}"), bytes);
    }
    // Not every manager reads the variable that names the registry.
    project.write("app/.yarnrc", format!("registry \"{}\"\n", project.registry.url()));
    if project.root.join("app/.yarnrc.yml").exists() {
        let server = format!("npmRegistryServer: {}\nnodeLinker", project.registry.url());
        project.edit("app/.yarnrc.yml", "nodeLinker", &server);
    }
    project.write("app/.npmrc", {
        let own = fs::read_to_string(project.root.join("app/.npmrc")).unwrap_or_default();
        format!("{own}registry={}\n", project.registry.url())
    });
    project.run(&format!("init --app app/{}", case["app"].as_str().unwrap())).ok();
    for (library, answer) in case["answers"].as_object().unwrap() {
        let actual = format!("JSON.stringify(require('{library}'))");
        project.set_suite(library, &format!("assert.strictEqual({actual}, '{answer}');"));
        project.run(&format!("add {library}")).ok();
    }
    (project, case)
}

fn gives_what_the_app_gets(is_chosen: fn(&str) -> bool) {
    let folders = fs::read_dir(FIXTURES).unwrap().flatten().filter(|it| it.path().is_dir());
    let mut names = Vec::from_iter(folders.map(|it| it.file_name().into_string().unwrap()));
    names.retain(|name| is_chosen(name));
    assert!(!names.is_empty());
    for name in names {
        println!("{name}");
        let (project, case) = recorded_app(&name);
        project.refuses("guardrail", 0);
        project.run("patch left --dir copy").ok();
        let mut files = files_under(&project.root.join("copy"));
        files.remove(".cargo-vendored-origin");
        let files =
            files.into_iter().map(|(path, bytes)| (path, String::from_utf8(bytes).unwrap()));
        let expected: BTreeMap<String, String> =
            serde_json::from_value(case["files"].clone()).unwrap();
        assert_eq!(BTreeMap::from_iter(files), expected, "{name}");
    }
}

#[test]
fn patch_package() {
    gives_what_the_app_gets(|name| name.contains("patch-package"));
}

#[test]
fn npm() {
    gives_what_the_app_gets(|name| name.starts_with("npm") && !name.contains("patch-package"));
}

#[test]
fn pnpm() {
    gives_what_the_app_gets(|name| name.starts_with("pnpm") && !name.contains("patch-package"));
}

#[test]
fn yarn() {
    gives_what_the_app_gets(|name| name.starts_with("yarn") && !name.contains("patch-package"));
}

#[test]
fn bun() {
    gives_what_the_app_gets(|name| name == "bun");
}

#[test]
fn a_missing_file_or_an_install_that_is_due_cannot_be_checked() {
    for (name, settings) in
        [("npm", "package.json"), ("bun", "package.json"), ("pnpm", "pnpm-workspace.yaml")]
    {
        let (project, _) = recorded_app(name);
        let before = project.files();
        project.delete("app/patches/left@1.0.0.patch");
        project
            .refuses("guardrail", 2)
            .says(&["could not check", "left@1.0.0.patch cannot be read"]);
        project.restore(&before);
        project.edit(&format!("app/{settings}"), "left@1.0.0", "left@0.1.0");
        for command in ["guardrail", "regen"] {
            project
                .refuses(command, 2)
                .says(&["disagree on the patch of left@1.0.0", &format!("{name} install")]);
        }
    }
}

#[test]
fn yarns_built_in_patches_are_left_out() {
    let (project, _) = recorded_app("yarn");
    project.edit("app/package.json", ".patch\"", ".patch&optional!builtin<compat/left>\"");
    project.refuses("check", 0);
}

#[test]
#[ignore = "needs Node"]
fn node_runs_the_patched_files() {
    let (project, _) = recorded_app("pnpm");
    project.run("test --node").ok().prints(&["1 passed"]);
}
