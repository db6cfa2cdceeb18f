//! An input is a lockfile's name, its text, the root's package.json and a workspace member's,
//! parted by NUL bytes.

#![no_main]

use std::fs;

use cargo_vendored::{App, Lockfile, PackageManager};

const LOCKFILES: [(&str, PackageManager); 4] = [
    ("package-lock.json", PackageManager::Npm),
    ("pnpm-lock.yaml", PackageManager::Pnpm),
    ("yarn.lock", PackageManager::Yarn),
    ("bun.lock", PackageManager::Bun),
];

libfuzzer_sys::fuzz_target!(|input: &str| {
    let mut parts = input.split('\0');
    let [file, text, root, member] = [(); 4].map(|()| parts.next().unwrap_or_default());
    let Some((_, manager)) = LOCKFILES.iter().find(|(name, _)| *name == file) else { return };
    let Ok(lockfile) = Lockfile::parse(*manager, text) else { return };
    assert!(lockfile.locked("uuid").is_sorted_by(|a, b| a.version < b.version));

    let project = tempfile::tempdir().unwrap();
    let app = project.path().join(if member.is_empty() { "" } else { "apps/web" });
    fs::create_dir_all(&app).unwrap();
    fs::write(app.join("package.json"), member).unwrap();
    fs::write(project.path().join("package.json"), root).unwrap();
    fs::write(project.path().join(file), text).unwrap();
    let Ok(app) = App::load(app) else { return };
    for name in ["uuid", "ajv"] {
        match app.resolve(name) {
            Ok(version) => assert!(lockfile.locked(name).iter().any(|it| it.version == version)),
            Err(why) => assert!(!why.to_string().contains(char::is_control), "{why:?}"),
        }
    }
});
