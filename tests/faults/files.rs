use crate::commands::{LOCK, two_libraries};
use crate::support::project::Project;

const MANIFEST: &str = include_str!("../fixtures/format-1/registry.toml");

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
        ("GHSA-2222-3333-4444", "GHSA-2222", "is not an advisory's id"),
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
    for (file, format) in [(LOCK, "format = 2"), ("registry.toml", "format = 1")] {
        project.edit(file, format, "format = 3\nunheard-of = true");
        project.refuses("regen", 2).says(&[&format!("{file} has format 3"), "update the tool"]);
    }
}
