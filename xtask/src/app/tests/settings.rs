//! Settings and versions whose meaning is not known, and installs that the lockfile does not show.

use std::fs;

use super::case::LockfileCase;

#[test]
fn an_unknown_shape_of_a_setting_is_named() {
    let pnpm = ("pnpm12-tar-integrity", "pnpm-workspace.yaml");
    let yarn = ("yarn-pnp-transitive", ".yarnrc.yml");
    for ((name, file), text, named) in [
        (pnpm, "nodeLinker: flat", "`nodeLinker`"),
        (pnpm, "nodeLinker: [hoisted]", "`nodeLinker`"),
        (pnpm, "nodeLinker: {hoist: true}", "`nodeLinker`"),
        (pnpm, "nodeLinker: {type: isolated, flat: true}", "`nodeLinker.flat`"),
        (pnpm, "nodeLinker: {type: isolated, hoist: {all: [a]}}", "`nodeLinker.hoist.all`"),
        (pnpm, "publicHoistPattern: {a: b}", "`publicHoistPattern`"),
        (pnpm, "shamefullyHoist: ${HOIST}", "`shamefullyHoist`"),
        (pnpm, "modulesDir: vendor", "`modulesDir`"),
        (pnpm, "gitBranchLockfile: true", "`gitBranchLockfile`"),
        (pnpm, "catalog: {specs: {ms: 2.1.2}}", "`catalog`"),
        (pnpm, "catalogs: [a]", "`catalogs`"),
        (pnpm, "overrides: [ms]", "`overrides`"),
        (pnpm, "overrides: {ms: {version: 2.0.0}}", "`overrides.ms`"),
        (pnpm, "overrides: {'ms:test': 2.0.0}", "`overrides.ms:test`"),
        (pnpm, "overrides: {rules: {}, extra: a}", "`overrides.extra`"),
        (pnpm, "include: {some-package: '*'}", "`include`"),
        (yarn, "nodeLinker: flat", "`nodeLinker`"),
        (yarn, "catalog: {a: {b: c}}", "`catalog`"),
        (("npm-linked-install", ".npmrc"), "install-strategy=flat", "`install-strategy`"),
        (("bun-v2-overrides", "bunfig.toml"), "install.linker = 'flat'", "`linker`"),
    ] {
        let case = LockfileCase::named(name);
        case.write(file, text);
        case.assert_uuid(&format!("{file} sets {named}"));
    }
}

#[test]
fn an_unknown_version_of_any_lockfile_is_named() {
    for (name, file, from, to, named) in [
        ("bun-v2-overrides", "bun.lock", r#"Version": 2"#, r#"Version": 4"#, r#""4""#),
        ("pnpm12-v13", "pnpm-lock.yaml", "13.0", "13.1", r#""13.1""#),
        ("yarn-pnp-transitive", "yarn.lock", "version: 10", "version: 11", r#""11""#),
        ("yarn-v1-workspace", "yarn.lock", "lockfile v1", "lockfile v2", r#""2""#),
    ] {
        let expected = format!("has lockfile version {named}");
        LockfileCase::named(name).edit(file, from, to).assert_uuid(&expected);
    }
}

#[test]
fn a_changed_rule_of_pnpm_12_is_stale() {
    for (from, to) in
        [("8.3.2", "8.3.1"), ("uuid:prod", "uuid:optional"), ("\"debug\"", "\"web>uu*\"")]
    {
        let case = LockfileCase::named("pnpm12-override-forms");
        case.edit("pnpm-workspace.yaml", from, to).assert_uuid("is stale");
    }
}

#[test]
fn pnpms_choice_among_hoisted_copies_is_not_guessed() {
    // With another debug at the root, pnpm 12 gives the app the ms 2.1.2 of its own debug.
    let case = LockfileCase::named("pnpm12-hoisted-root-copy");
    let second = "dependencies:\n      debug: {specifier: 2.6.9, version: 2.6.9}\n      ms:\n";
    case.edit("pnpm-lock.yaml", "dependencies:\n      ms:\n", second);
    assert!(case.load().resolve("ms").unwrap_err().to_string().contains("which of its copies"));
}

#[test]
fn pnpm_before_10_hoists_linters_by_default() {
    for (manager, expected) in
        [("pnpm@9.15.0", "Ok"), ("pnpm@10.0.0", "OutOfReach"), ("pnpm", "HoistingUnknown")]
    {
        let case = LockfileCase::named("pnpm-v9-transitive-only");
        case.edit("pnpm-lock.yaml", "uuid", "prettier");
        case.edit(
            "package.json",
            r#""private": true"#,
            &format!(r#""packageManager": "{manager}""#),
        );
        let answer = format!("{:?}", case.load().resolve("prettier"));
        assert!(answer.contains(expected), "{manager}: {answer}");
    }
}

#[test]
fn a_lockfile_left_in_a_workspace_member_is_ignored() {
    let case = LockfileCase::named("npm-v2-workspace-app-older");
    let left = r#"{"lockfileVersion": 3, "packages": {"node_modules/uuid": {"version": "9.9.0"}}}"#;
    case.write("apps/web/package-lock.json", left);
    case.assert_uuid("9.0.1");
}

#[test]
fn the_project_around_the_app_supplies_hashes_too_but_ends_at_the_repository() {
    let case = LockfileCase::named("pnpm-lockfile-per-project");
    assert_eq!(case.load().locked("ms")[0].version.to_string(), "2.0.0");
    // The app's own debug has ms 2.1.2, which bounds a bundled ms, and the app loads the root's.
    let case = LockfileCase::named("pnpm12-v13-per-project");
    let app = case.load();
    assert_eq!(app.locked("ms")[0].version.to_string(), "2.1.2");
    assert!(!app.release("ms", &app.resolve("ms").unwrap()).unwrap().integrity.is_empty());
    let case = LockfileCase::named("npm12-nested-projects");
    fs::create_dir(case.path("apps/web/.git")).unwrap();
    assert!(case.load().resolve("ms").unwrap_err().is_absent());
}

#[test]
fn pnpms_own_loaders_settle_only_what_the_app_declares() {
    for linker in ["pnp", "loaded"] {
        let case = LockfileCase::named("pnpm12-linker-public-hoist");
        case.edit("pnpm-workspace.yaml", "isolated", linker);
        let app = case.load();
        let why = app.resolve("ms").unwrap_err();
        assert!(why.to_string().contains(&format!("`nodeLinker` is {linker:?}")), "{why}");
        assert!(!why.is_absent());
        assert!(app.resolve("debug").is_ok());
        assert!(app.resolve("left-pad").unwrap_err().is_absent());

        let case = LockfileCase::named("pnpm-lockfile-per-project");
        case.write(
            "pnpm-workspace.yaml",
            &format!("packages: ['packages/*']\nnodeLinker: {linker}"),
        );
        assert!(case.load().resolve("ms").unwrap_err().to_string().contains("`nodeLinker`"));
    }
}
