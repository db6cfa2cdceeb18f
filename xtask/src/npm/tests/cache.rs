//! The cache: offline, damaged, shared and committed.

use std::path::Path;
use std::process::Command;
use std::time::SystemTime;
use std::{fs, thread};

use serde_json::json;

use super::world::{TestWorld, assert_says, v};
use crate::model::integrity::Integrity;
use crate::npm::error::NpmError;

const DAMAGES: [fn(&Path); 3] = [
    |path| fs::write(path, "").unwrap(),
    |path| {
        let mut bytes = fs::read(path).unwrap();
        *bytes.last_mut().unwrap() ^= 1;
        fs::write(path, bytes).unwrap();
    },
    |path| fs::remove_file(path).and_then(|()| fs::create_dir(path)).unwrap(),
];

#[test]
fn a_locked_hit_needs_neither_network_nor_configuration() {
    let world = TestWorld::new();
    world.fetch_left().unwrap();
    world.npmrc("registry=broken\ncafile=absent.pem");
    for client in [world.online(), world.offline()] {
        client.fetch("left", &v("1.0.0"), Some(&world.left)).unwrap().unpack().unwrap();
    }
    assert_eq!(world.registry.requests().len(), 2);
}

#[test]
fn offline_resolves_from_the_last_answers_and_asks_nothing() {
    let world = TestWorld::new();
    assert_matches!(world.offline().packument("left"), Err(NpmError::Offline { .. }));
    let error = world.offline().fetch("left", &v("1.0.0"), Some(&world.left)).unwrap_err();
    assert_says(&error, &["the tarball of left@1.0.0 is not in the cache", "without --offline"]);

    let online = world.online();
    online.packument("left").unwrap();
    online.fetch("left", &v("1.0.0"), None).unwrap();
    let offline = world.offline();
    assert_eq!(*offline.fetch("left", &v("1.0.0"), None).unwrap().integrity(), world.left);
    assert_matches!(offline.release("left", &v("2.0.0")), Err(NpmError::Offline { .. }));
    assert_matches!(offline.published("left", &v("1.0.0")), Err(NpmError::Offline { .. }));

    world.npmrc(&format!("registry={}another/", world.registry.url()));
    assert_matches!(world.offline().packument("left"), Err(NpmError::Offline { .. }));
    assert_eq!(world.registry.requests().len(), 2);
}

#[test]
fn damaged_metadata_is_a_miss() {
    let mut world = TestWorld::new();
    let user_cache = world.path("user");
    world.set("CARGO_VENDORED_CACHE", user_cache.to_str().unwrap());
    world.online().packument("left").unwrap();
    for entry in fs::read_dir(user_cache.join("local")).unwrap() {
        let path = entry.unwrap().path();
        fs::write(&path, fs::read_to_string(&path).unwrap().replace("1.0.0", "1.0.1")).unwrap();
    }
    assert_matches!(world.offline().packument("left"), Err(NpmError::Offline { .. }));
}

#[test]
fn a_damaged_tarball_is_named_offline_and_mended_online() {
    for damage in DAMAGES {
        let world = TestWorld::new();
        world.fetch_left().unwrap();
        let entry = &world.cached()[0];
        damage(entry);
        let fetch = |offline| world.client(offline).fetch("left", &v("1.0.0"), Some(&world.left));
        assert_says(&fetch(true).unwrap_err(), &["left@1.0.0 is damaged", entry.to_str().unwrap()]);
        fetch(false).unwrap();
        assert_eq!(Integrity::of(&fs::read(entry).unwrap()), world.left);
    }
}

#[test]
fn an_unwritable_cache_is_named() {
    let world = TestWorld::new();
    world.write("project/cache", "a file");
    assert_says(&world.fetch_left().unwrap_err(), &["cannot use the cache", "project/cache"]);
}

/// A limit on file size fails a write halfway, as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_fails_halfway_leaves_nothing() {
    if !super::world::is_rerun_after("trap '' XFSZ; ulimit -f 8") {
        return;
    }
    let world = TestWorld::new();
    world.registry.publish_tarball("left", "1.0.0", vec![0; 100_000], json!({}));
    assert_matches!(world.fetch_left(), Err(NpmError::Cache { .. }));
    assert!(world.cached().is_empty());
}

#[test]
fn abandoned_partial_files_are_swept_and_fresh_ones_kept() {
    let world = TestWorld::new();
    let [old, fresh] = ["old", "fresh"].map(|name| {
        let relative = format!("project/cache/tarballs/.partial-{name}");
        world.write(&relative, "half");
        world.path(&relative)
    });
    fs::File::open(&old).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    world.fetch_left().unwrap();
    assert!(!old.exists() && fresh.exists());
}

#[cfg(unix)]
mod executables {
    use std::os::unix::fs::PermissionsExt;
    use std::path::PathBuf;

    use nodejs_semver::Version;

    use super::*;
    use crate::npm::client::{Client, ClientSettings};
    use crate::npm::environment::Environment;

    struct Tool(TestWorld, Integrity);

    impl Tool {
        fn new() -> Self {
            let world = TestWorld::new();
            let files = [("bin/tool", "#!/bin/sh\necho works\n")];
            let integrity = world.registry.publish("tool", "1.0.0", &files, json!({}));
            Self(world, integrity.parse().unwrap())
        }

        fn path(&self, offline: bool) -> Result<PathBuf, NpmError> {
            self.0.client(offline).executable("tool", &v("1.0.0"), &self.1, "bin/tool")
        }

        #[track_caller]
        fn assert_runs(&self, offline: bool) {
            assert_eq!(
                Command::new(self.path(offline).unwrap()).output().unwrap().stdout,
                b"works\n"
            );
        }
    }

    #[test]
    fn a_damaged_copy_is_unpacked_again_even_offline() {
        let tool = Tool::new();
        let lose_mode: fn(&Path) =
            |path| fs::set_permissions(path, PermissionsExt::from_mode(0o644)).unwrap();
        for damage in DAMAGES.into_iter().chain([lose_mode]) {
            damage(&tool.path(false).unwrap());
            tool.assert_runs(true);
        }
        assert_eq!(tool.0.registry.requests().len(), 2);
    }

    #[test]
    fn an_intact_copy_does_not_hide_a_damaged_tarball() {
        let tool = Tool::new();
        tool.assert_runs(false);
        DAMAGES[1](&tool.0.cached()[0]);
        assert_matches!(tool.path(true), Err(NpmError::DamagedCache { .. }));
        tool.assert_runs(false);
        tool.assert_runs(true);
    }

    #[test]
    fn clients_share_a_cold_cache_at_once() {
        for _ in 0..5 {
            let tool = Tool::new();
            thread::scope(|scope| {
                for _ in 0..8 {
                    scope.spawn(|| tool.assert_runs(false));
                }
            });
            assert_eq!(tool.0.cached().len(), 1);
        }
    }

    #[test]
    fn git_takes_the_tarballs_alone_and_they_suffice() {
        let mut tool = Tool::new();
        let project = tool.0.path("project");
        tool.0.set("CARGO_VENDORED_CACHE", project.join("cache").to_str().unwrap());
        tool.0.write("project/.gitignore", "*.tgz\n");
        tool.assert_runs(false);
        let git = |arguments: &str| {
            let output = Command::new("git")
                .args(arguments.split(' '))
                .current_dir(&project)
                .output()
                .unwrap();
            assert!(output.status.success(), "{output:?}");
            String::from_utf8(output.stdout).unwrap()
        };
        git("init");
        git("add cache");
        let tarball = format!("{}.tgz", tool.1.to_hex());
        let expected =
            [".gitattributes", ".gitignore", &tarball].map(|it| format!("cache/tarballs/{it}\n"));
        assert_eq!(git("ls-files"), expected.concat());
        git("clean -fdx");
        tool.assert_runs(true);
    }

    /// From the user's cache, or else from the user's registry.
    fn real_tarball(name: &str, version: &Version) -> Vec<u8> {
        let fetch = |offline| {
            let environment = Environment::current();
            let project_folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
            let app = crate::npm::tests::world::app_without_packages(
                crate::npm::ManagerDialect::Npm,
                project_folder.clone(),
                project_folder.clone(),
            );
            let settings = ClientSettings {
                environment,
                project_folder,
                apps: vec![app],
                cache_dir: None,
                offline,
            };
            Client::new(settings)?.fetch(name, version, None)
        };
        fetch(true).or_else(|_| fetch(false)).unwrap().into_bytes()
    }

    #[test]
    fn the_real_esbuild_runs() {
        let world = TestWorld::new();
        let system = std::env::consts::OS.replace("macos", "darwin");
        let processor = std::env::consts::ARCH.replace("x86_64", "x64").replace("aarch64", "arm64");
        let (name, version) = (format!("@esbuild/{system}-{processor}"), v("0.28.2"));
        world.registry.publish_tarball(&name, "0.28.2", real_tarball(&name, &version), json!({}));
        let client = world.online();
        let integrity = client.integrity(&name, &version).unwrap();
        let esbuild = client.executable(&name, &version, &integrity, "bin/esbuild").unwrap();
        assert!(!esbuild.starts_with(world.path("project")));
        assert_eq!(Command::new(esbuild).arg("--version").output().unwrap().stdout, b"0.28.2\n");
    }
}
