use super::{LOCK, two_libraries};
use crate::support::project::Outcome;

#[test]
fn each_broken_link_is_named() {
    let project = two_libraries();
    project.write("vendored/left/entry.js", "module.exports = require('left');\n");
    project.run("regen").ok();
    let whole = project.files();
    project.refuses("check", 0).prints(&["left", "1 passed"]);

    let edits = [
        ("registry.toml", "\"1.0.0\"", "\"1.5.0\"", "registry.toml pins left 1.5.0"),
        ("registry.toml", "0.28.2", "0.28.1", "bundler esbuild 0.28.1"),
        (
            "registry.toml",
            "[libraries.left]",
            "[libraries.left]\ndynamic-code = true",
            "dynamic-code",
        ),
        ("vendored/left/entry.js", ";", "; // a comment", "vendored/left/entry.js does not match"),
        ("vendored/left/snapshot.toml", "pad = \"string\"", "", "modules.left.exports.pad"),
        ("vendored/dist/right.js", "1.0.0", "1.0.1", "vendored/dist/right.js differs"),
        ("vendored/dist/left.NOTICES.txt", "licence of", "", "left.NOTICES.txt differs"),
        (LOCK, "bundled = true", "bundled = false", "bundled: has false, built true"),
        (LOCK, "format = 2", "format = ", "damaged at line 2"),
    ];
    for (path, from, to, message) in edits {
        project.edit(path, from, to);
        project.refuses("check", 1).says(&[message]);
        project.restore(&whole);
    }

    let mut registry = whole["vendored/dist/registry.bin"].clone();
    let middle = registry.len() / 2;
    registry[middle] ^= 1;
    project.write("vendored/dist/registry.bin", registry);
    project.refuses("check", 1).says(&["registry.bin differs", "regen --locked"]);
    project.delete("vendored/dist/registry.bin");
    project.refuses("check", 1).says(&["registry.bin is missing"]);
    project.delete("vendored/dist");
    project.refuses("check", 0);
}

#[test]
fn every_hash_in_the_lock_is_checked_even_offline() {
    let project = two_libraries();
    let lock = project.read(LOCK);
    let hashes = lock.split('"').filter(|text| text.len() == 64 || text.starts_with("sha512-"));
    let hashes: Vec<&str> = hashes.filter(|text| !text.contains('\n')).collect();
    assert_eq!(hashes.len(), 12);
    for hash in hashes {
        let other = if &hash[20..21] == "a" { "b" } else { "a" };
        project.write(LOCK, lock.replace(hash, &[&hash[..20], other, &hash[21..]].concat()));
        project.refuses("check --offline", 1).says(&["registry.lock"]);
    }
}

#[test]
fn json_and_github_tell_the_same_problems() {
    let project = two_libraries();
    let report = project.run("check --format json").ok().json();
    assert_eq!(report["libraries"][0]["tests"]["passed"], 1);

    let hostile = r"'x\n::add-mask::y ##[group] \x1b[2J <img src=z> 100%'";
    project.set_suite("left", &format!("throw new Error({hostile});"));
    let report = project.run("check --format json").exits(1).json();
    assert_eq!((&report["ok"], &report["problems"][0]["code"]), (&false.into(), &"suite".into()));

    let mut command = project.command("check --format github");
    command.env("GITHUB_STEP_SUMMARY", project.root.join("summary.md"));
    let outcome = Outcome::of(command.env("GITHUB_WORKSPACE", project.root.join(".."))).exits(1);
    let line = &report["problems"][0]["line"];
    let log = outcome.stdout + &outcome.stderr;
    let commands: Vec<&str> = log.lines().filter(|line| line.trim().starts_with("::")).collect();
    let [annotation] = commands[..] else { panic!("{log}") };
    assert!(
        annotation.starts_with(&format!("::error file=mon projet é/registry.toml,line={line},"))
    );
    assert!(annotation.contains("100%25") && !log.contains('\x1b') && !log.contains("##["));
    let summary = project.read("summary.md");
    assert!(
        summary.contains("| left | 1.0.0 |") && summary.contains(r"\<img src=z\>"),
        "{summary}"
    );
}
