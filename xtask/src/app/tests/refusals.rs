//! Edits after the install: which leave the app's version known, and what is said of the rest.

use super::case::LockfileCase;

const WEB: &str = "apps/web/package.json";

/// One project of each format whose app asks for uuid `^9.0.0` in `apps/web`, or at the root.
const CARET_NINE: [(&str, &str); 5] = [
    ("npm-v2-workspace-app-older", WEB),
    ("pnpm-v9-two-documents", "package.json"),
    ("yarn-v1-workspace", WEB),
    ("yarn-berry3-patched", "package.json"),
    ("bun-v1-workspace", WEB),
];

#[test]
fn a_changed_spec_is_explained_in_every_format() {
    for (spec, expected) in [
        ("^12.0.0", "is stale"),
        ("npm:other@^9.0.0", "is stale"),
        ("npm:other", "is stale"),
        ("file:../uuid", "a local folder"),
        ("../uuid", "a local folder"),
        ("workspace:*", "a local folder"),
        ("owner/uuid#v9.0.1", "a git repository"),
        ("git+ssh://git@git.example/uuid.git#semver:^9", "a git repository"),
        ("https://files.example/uuid-9.0.1.tgz", "a tarball's address"),
        ("catalog:none", "catalog"),
    ] {
        for (name, manifest) in CARET_NINE {
            LockfileCase::named(name)
                .edit(manifest, r#": "^9.0.0""#, &format!(": {spec:?}"))
                .assert_uuid(expected);
        }
    }
}

#[test]
fn a_wider_range_is_stale_where_a_frozen_install_refuses_it() {
    let answers = ["9.0.1", "is stale", "is stale", "is stale", "9.0.1"];
    for ((name, manifest), expected) in CARET_NINE.into_iter().zip(answers) {
        LockfileCase::named(name)
            .edit(manifest, r#": "^9.0.0""#, r#": ">=8""#)
            .assert_uuid(expected);
    }
}

#[test]
fn a_dependency_removed_only_from_the_manifest_is_stale() {
    for name in [
        "npm-v3-alias-beside",
        "pnpm-v9-two-documents",
        "yarn-v1-alias-prerelease",
        "yarn-berry-patch",
        "bun-v2-overrides",
    ] {
        LockfileCase::named(name)
            .edit("package.json", r#""uuid":"#, r#""other":"#)
            .assert_uuid("no longer has");
    }
}

#[test]
fn a_changed_or_dropped_override_is_stale() {
    for (name, file) in [
        ("npm-v3-override-overlap", "package.json"),
        ("pnpm-v9-override-parent", "pnpm-workspace.yaml"),
        ("yarn-v1-resolution", "package.json"),
        ("yarn-berry-resolutions", "package.json"),
        ("bun-override-parent", "package.json"),
    ] {
        LockfileCase::named(name).edit(file, "9.0.0", "9.0.1").assert_uuid("is stale");
        LockfileCase::named(name).edit(file, "uuid", "other").assert_uuid("is stale");
    }
    let over_hoisted = r#""overrides": {"uuid": "9.0.0"}"#;
    LockfileCase::named("npm-v3-transitive-only")
        .edit("package.json", r#""private": true"#, over_hoisted)
        .assert_uuid("is stale");
}

#[test]
fn a_changed_catalog_is_stale() {
    for (name, file) in [
        ("pnpm-v9-catalog", "pnpm-workspace.yaml"),
        ("yarn-berry-catalog", ".yarnrc.yml"),
        ("bun-catalog", "package.json"),
    ] {
        LockfileCase::named(name).edit(file, "^9.0.0", "^11.0.0").assert_uuid("is stale");
    }
}

#[test]
fn a_catalog_may_use_anchors() {
    let case = LockfileCase::named("pnpm-v9-catalog");
    case.edit("pnpm-workspace.yaml", "uuid: ^9.0.0", "other: &nine ^9.0.0\n  uuid: *nine")
        .assert_uuid("9.0.1");
}

#[test]
fn recent_pnpm_ignores_overrides_in_the_manifest() {
    let case = LockfileCase::named("pnpm-v9-two-documents");
    case.edit("package.json", r#""private": true"#, r#""resolutions": {"uuid": "8.3.2"}"#)
        .assert_uuid("9.0.1");
    case.edit("package.json", "pnpm@12.31.0", "pnpm@10.0.0").assert_uuid("is stale");
    case.write("pnpm-workspace.yaml", "nodeLinker: {type: isolated}");
    case.assert_uuid("9.0.1");
}

#[test]
fn a_conflict_anywhere_is_named_in_every_format() {
    for (name, _) in CARET_NINE {
        let case = LockfileCase::named(name);
        let lockfile = case.load().lockfile().unwrap().display().to_string();
        case.write(
            &lockfile,
            &format!("{}<<<<<<< ours\n=======\n>>>>>>> theirs\n", case.read(&lockfile)),
        );
        case.assert_uuid("has a merge conflict at line");
    }
}

#[test]
fn an_unknown_lockfile_version_is_refused() {
    LockfileCase::named("pnpm-v6-workspace-app-newer")
        .edit("pnpm-lock.yaml", "'6.0'", "5.4")
        .assert_uuid("only 6.0, 6.1, 9.0 or 13.0");
    LockfileCase::named("npm-v3-alias-beside")
        .edit("package-lock.json", r#"Version": 3"#, r#"Version": 99"#)
        .assert_uuid("only 1 to 4");
}

#[test]
fn an_alias_of_another_package_is_named() {
    for name in ["npm-v1-alias", "pnpm-v6-alias", "yarn-berry-alias", "bun-alias"] {
        LockfileCase::named(name).assert_uuid("an alias of another package, \"@lukeed/uuid\"");
    }
    let case = LockfileCase::named("yarn-v1-alias-prerelease");
    for file in ["package.json", "yarn.lock"] {
        case.edit(file, "npm:uuid@9.0.0-beta.0", "npm:other");
    }
    case.assert_uuid("an alias of another package, \"other\"");
}

#[test]
fn a_hoisted_copy_must_come_from_a_registry() {
    let (name, lockfile) = ("npm-v3-transitive-only", "package-lock.json");
    let served = "https://registry.example.test/uuid/-/uuid-8.3.2.tgz";
    LockfileCase::named(name)
        .edit(lockfile, served, "git+ssh://git.example/uuid.git#0a1b")
        .assert_uuid("a git repository");

    let case = LockfileCase::named(name);
    case.edit(lockfile, served, "https://files.example/1").assert_uuid("8.3.2");
    case.edit(lockfile, r#""uuid": "8.3.2""#, r#""uuid": "https://files.example/1""#)
        .assert_uuid("a tarball's address");
}

#[test]
fn yarns_choice_among_copies_is_not_guessed() {
    let case = LockfileCase::named("yarn-v1-root-only");
    // With a second node-cron at the root, the app's own stays below, and its uuid with it.
    case.write("yarn.lock", &(case.read("yarn.lock") + "node-cron@2.0.3:\n  version \"2.0.3\"\n"));
    case.edit("package.json", r#""uuid""#, r#""node-cron": "2.0.3", "uuid""#)
        .assert_uuid("which of its copies");

    LockfileCase::named("yarn-v1-root-only")
        .edit("package.json", r#""uuid""#, r#""other""#)
        .assert_uuid("which of its copies");
}

#[test]
fn a_workspace_of_the_same_name_is_local() {
    let case = LockfileCase::named("yarn-v1-workspace");
    case.write("packages/uuid/package.json", r#"{"name": "uuid", "version": "1.0.0"}"#);
    case.edit(WEB, "^9.0.0", "^1.0.0").assert_uuid("a local folder");
}
