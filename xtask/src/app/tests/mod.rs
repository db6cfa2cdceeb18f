//! The app's version, read from projects that real package managers wrote.

mod case;
mod discovery;
mod mutations;
mod refusals;
mod releases;
mod settings;

use case::LockfileCase;

#[test]
fn every_case_gives_nodes_answer() {
    let cases = LockfileCase::all();
    assert!(cases.len() > 27);
    for case in cases {
        assert_eq!(case.answers(), case.expected, "{}", case.name);
    }
}

#[test]
fn a_byte_order_mark_and_crlf_change_no_answer() {
    for case in LockfileCase::all() {
        for file in case.files() {
            case.write(&file, &case::as_saved_on_windows(&case.read(&file)));
        }
        assert_eq!(case.answers(), case.expected, "{}", case.name);
    }
}

#[test]
fn only_a_package_that_the_app_cannot_load_is_absent() {
    for (case, name, is_absent) in [
        ("npm-v3-transitive-only", "ajv", true),
        ("pnpm-v9-transitive-only", "uuid", true),
        ("yarn-pnp-root-only", "uuid", true),
        ("yarn-v1-workspace", "left-pad", true),
        ("npm-v3-merge-conflict", "ajv", false),
        ("npm-v3-stale", "uuid", false),
        ("npm-v3-file-folder", "uuid", false),
        ("npm-v3-peer", "ms", false),
        ("bun-alias", "uuid", false),
    ] {
        let unresolved = LockfileCase::named(case).load().resolve(name).unwrap_err();
        assert_eq!(unresolved.is_absent(), is_absent, "{case}: {unresolved}");
    }
}
