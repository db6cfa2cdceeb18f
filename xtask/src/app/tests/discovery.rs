//! Which lockfile governs.

use std::fs;

use super::case::LockfileCase;
use crate::app::file::MAX_FILE_BYTES;
use crate::app::{App, AppError};

/// npm's lockfile has uuid 11.0.3, and yarn's has 11.0.5.
fn with_two_managers() -> LockfileCase {
    let case = LockfileCase::named("npm-v1-caret-older");
    case.write("yarn.lock", "uuid@^11.0.0:\n  version \"11.0.5\"\n");
    case
}

#[test]
fn package_manager_decides_among_several() {
    with_two_managers().assert_uuid("ambiguous which of package-lock.json and yarn.lock");
    for (field, expected) in [
        (r#""packageManager": "yarn@1.22.22+sha512.abc""#, "11.0.5"),
        (r#""packageManager": "npm@10.0.0""#, "11.0.3"),
        (r#""devEngines": {"packageManager": {"name": "yarn"}}"#, "11.0.5"),
        (r#""packageManager": "pnpm@9.0.0""#, "ambiguous"),
    ] {
        with_two_managers().edit("package.json", r#""private": true"#, field).assert_uuid(expected);
    }
}

#[test]
fn the_version_of_npm_decides_on_a_shrinkwrap() {
    let case = LockfileCase::named("npm-v3-shrinkwrap-dev");
    case.write("package-lock.json", &case.read("npm-shrinkwrap.json").replace("10.0.0", "10.0.1"));
    let manifest = case.read("package.json");
    let name = |field: &str| {
        case.write("package.json", &manifest.replace(r#""private": true"#, field));
    };
    case.assert_uuid("ambiguous which of npm-shrinkwrap.json and package-lock.json");
    name(r#""devEngines": {"packageManager": {"name": "npm", "version": ">=10"}}"#);
    case.assert_uuid("ambiguous");
    name(r#""packageManager": "npm@11.19.1+sha512.abc""#);
    case.assert_uuid("10.0.0");
    name(r#""devEngines": {"packageManager": [{"name": "npm", "version": "^12"}]}"#);
    assert!(case.load().lockfile().unwrap().ends_with("package-lock.json"));
    fs::remove_file(case.path("package-lock.json")).unwrap();
    case.assert_uuid("which npm 12 and later ignore");
}

#[test]
fn the_nearest_lockfile_governs() {
    let case = LockfileCase::named("bun-v1-workspace");
    case.write("apps/web/yarn.lock", "uuid@^9.0.0:\n  version \"9.0.0\"\n");
    case.assert_uuid("9.0.0");
}

#[test]
fn buns_binary_lockfile_counts_only_when_alone() {
    let case = LockfileCase::named("bun-v2-overrides");
    case.write("bun.lockb", "\0");
    case.assert_uuid("9.0.0");
    fs::remove_file(case.path("bun.lock")).unwrap();
    case.assert_uuid("--save-text-lockfile");
    fs::remove_file(case.path("bun.lockb")).unwrap();
    case.assert_uuid("there is no lockfile");
}

#[test]
fn a_folder_outside_the_workspaces_is_not_covered() {
    for name in [
        "npm-v2-workspace-app-older",
        "pnpm-v9-root-only",
        "yarn-v1-workspace",
        "yarn-berry-nested",
        "bun-v1-workspace",
    ] {
        let mut case = LockfileCase::named(name);
        case.app = "tools/stray".into();
        case.write("tools/stray/package.json", r#"{"dependencies": {"uuid": "11.1.0"}}"#);
        case.assert_uuid("does not cover the app's folder");
        case.write("tools/stray/package.json", "{}");
        case.assert_uuid("11.1.0");
    }
}

#[test]
fn a_lockfile_past_the_limit_is_refused() {
    let case = LockfileCase::named("npm-v1-caret-older");
    fs::File::create(case.path("package-lock.json")).unwrap().set_len(MAX_FILE_BYTES + 1).unwrap();
    case.assert_uuid("larger than the limit of 128 MiB");
}

#[test]
fn a_folder_without_a_sound_manifest_is_no_app() {
    let case = LockfileCase::named("bun-v1-workspace");
    assert!(matches!(App::load(case.path("nowhere")), Err(AppError::Folder { .. })));
    assert!(matches!(App::load(case.path("apps")), Err(AppError::NoManifest { .. })));
    case.write("package.json", "[]");
    assert!(matches!(App::load(case.path(".")), Err(AppError::Manifest { .. })));
    case.assert_uuid("package.json is malformed");
}
