//! Unpacking, by example and on generated archives.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path};

use loopback_registry::tarball::{TarBuilder, gzip};
use tar::EntryType;

use super::world::{TestWorld, v};
use crate::model::integrity::Integrity;
use crate::npm::archive::ArchiveError;
use crate::npm::archive::UnpackedPackage;
use crate::npm::error::NpmError;

const MANIFEST: &str = r#"{"name": "left", "version": "1.0.0"}"#;

fn package() -> TarBuilder {
    TarBuilder::default().file("package/package.json", MANIFEST)
}

/// Unpacks any bytes by way of a committed cache, which is quicker than a request for each.
fn unpack(world: &TestWorld, bytes: Vec<u8>) -> Result<UnpackedPackage, ArchiveError> {
    let (integrity, folder) = (Integrity::of(&bytes), world.path("project/cache/tarballs"));
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(integrity.to_hex() + ".tgz"), bytes).unwrap();
    let tarball = world.offline().fetch("left", &v("1.0.0"), Some(&integrity)).unwrap();
    tarball.unpack().map_err(|error| match error {
        NpmError::Archive { reason, .. } => reason,
        other => ArchiveError::PackageJson(other.to_string()),
    })
}

#[track_caller]
fn refusal(archive: TarBuilder) -> ArchiveError {
    unpack(&TestWorld::new(), archive.finish()).unwrap_err()
}

#[test]
fn accepts_what_real_packages_contain() {
    let archive = TarBuilder::default()
        .entry(EntryType::XGlobalHeader, "pax_global_header", 0, b"13 comment=a\n")
        .file("._node v20", "beside the root")
        .entry(EntryType::Directory, "node v20/", 0o755, b"")
        .file("node v20/package.json", format!("\u{feff}{MANIFEST}\r\n"))
        .file("node v20/lib/", "")
        .file("node v20/./lib//a.js", "twice")
        .file("node v20/lib/a.js", "twice")
        .file("node v20\\lib\\b.js", "")
        .entry(EntryType::XHeader, "PaxHeader", 0, "23 path=node v20/é.js\n".as_bytes())
        .file("node v20/e.js", "")
        .entry(EntryType::Regular, "node v20/run", 0o755, b"")
        .entry(EntryType::Fifo, "node v20/pipe", 0o644, b"")
        .link(EntryType::Symlink, "node v20/lib/up", "../run")
        .link(EntryType::Link, "node v20/same", "node v20/run");
    let files = unpack(&TestWorld::new(), archive.finish()).unwrap().files;
    assert_eq!(
        files.keys().collect::<Vec<_>>(),
        ["lib/a.js", "lib/b.js", "package.json", "run", "é.js"]
    );
    assert!(files["run"].executable && !files["lib/a.js"].executable);
}

#[test]
fn refuses_entries_that_climb_out() {
    let long = format!("package/{}../x", "a/".repeat(60));
    for path in ["../x", "package/../x", "/x", "package\\..\\x", "C:/x", "package/c:x", &long] {
        assert_matches!(refusal(package().file(path, "")), ArchiveError::Escapes(_), "{path}");
    }
    let by_pax = package().entry(EntryType::XHeader, "PaxHeader", 0, b"13 path=../x\n");
    assert_matches!(refusal(by_pax.file("package/a", "")), ArchiveError::Escapes(_));
}

#[test]
fn refuses_links_out() {
    for target in ["/x", "../../x", "b/../../../x", "C:\\x"] {
        for kind in [EntryType::Symlink, EntryType::Link] {
            assert_matches!(
                refusal(package().link(kind, "package/a/link", target)),
                ArchiveError::LinksOut(..)
            );
        }
    }
}

#[test]
fn refuses_collisions() {
    for (first, second) in [("a", "a"), ("a", "./a"), ("lib/a", "LIB/A"), ("a", "A/b"), ("É", "é")]
    {
        let archive = package().file(&format!("package/{first}"), "1").file("package/a.js", "");
        let archive = archive.file(&format!("other/{second}"), "2");
        assert_matches!(refusal(archive), ArchiveError::Collision(..), "{first} {second}");
    }
}

#[test]
fn refuses_archives_past_a_limit() {
    assert_matches!(
        refusal(package().header(EntryType::Regular, "package/a", 0, 513 << 20)),
        ArchiveError::TooLarge
    );
    assert_matches!(refusal(package().file(&"a/".repeat(513), "")), ArchiveError::PathTooLong);
    let thousand = gzip(&TarBuilder::default().file("package/a/", "").into_tar().repeat(1000));
    assert_matches!(
        unpack(&TestWorld::new(), thousand.repeat(101)),
        Err(ArchiveError::TooManyEntries)
    );
}

#[test]
fn refuses_what_is_not_a_package() {
    assert_matches!(refusal(TarBuilder::default().file("package/a", "")), ArchiveError::Missing(_));
    for manifest in ["{", "[]", r#"{"name": "left"}"#] {
        assert_matches!(
            refusal(TarBuilder::default().file("package/package.json", manifest)),
            ArchiveError::PackageJson(_)
        );
    }
    let cut = package().header(EntryType::Regular, "package/a", 0, 10).into_tar();
    for bytes in [b"<html>".to_vec(), gzip(&cut)] {
        assert_matches!(unpack(&TestWorld::new(), bytes), Err(ArchiveError::Unreadable(_)));
    }
}

#[test]
fn names_stay_text_in_messages() {
    let message = refusal(package().file("../\u{1b}[2J\n::error::", "")).to_string();
    assert!(!message.contains(char::is_control), "{message:?}");
}

#[test]
fn generated_archives_come_back_whole_unless_they_collide() {
    let (world, mut random) = (TestWorld::new(), fastrand::Rng::with_seed(1));
    let (long, mut outcomes) = ("x".repeat(120), BTreeSet::new());
    for _ in 0..300 {
        let mut files = BTreeMap::new();
        for _ in 0..random.usize(..5) {
            let parts = (0..random.usize(1..4))
                .map(|_| random.choice(["a", "A", "a.b", "a b", "日本", &long]).unwrap());
            files.insert(
                parts.collect::<Vec<_>>().join("/"),
                vec![random.u8(..); random.usize(..1100)],
            );
        }
        let collides = files.keys().any(|a| {
            files
                .keys()
                .any(|b| a != b && Path::new(&a.to_lowercase()).starts_with(b.to_lowercase()))
        });
        let archive = files.iter().fold(package(), |archive, (path, bytes)| {
            archive.file(&format!("package/{path}"), bytes)
        });
        let unpacked = unpack(&world, archive.finish()).ok().map(|mut package| {
            package.files.remove("package.json");
            package.files.into_iter().map(|(path, file)| (path, file.bytes)).collect()
        });
        assert_eq!(unpacked, (!collides).then_some(files));
        outcomes.insert(collides);
    }
    assert_eq!(outcomes.len(), 2);
}

#[test]
fn hostile_or_damaged_archives_never_give_an_unsafe_path() {
    let (world, mut random) = (TestWorld::new(), fastrand::Rng::with_seed(2));
    let pieces = ["package/", "a", "a/", "b", ".", "..", "/", "\\", "C:", "\0", "é"];
    let mut files_seen = 0;
    for _ in 0..600 {
        let mut archive = package();
        for _ in 0..random.usize(1..3) {
            let [path, target] = [(); 2]
                .map(|()| (0..5).map(|_| random.choice(pieces).unwrap()).collect::<String>());
            archive = match random.choice(b"0000125xLS").unwrap() {
                kind @ (b'1' | b'2') => archive.link(EntryType::new(*kind), &path, &target),
                kind => archive.entry(EntryType::new(*kind), &path, 0o644, target.as_bytes()),
            };
        }
        let mut tar = archive.into_tar();
        let at = random.usize(..tar.len());
        match random.u8(..6) {
            0 => tar.truncate(at),
            1 => tar[at] = random.u8(..),
            _ => {}
        }
        let Ok(package) = unpack(&world, gzip(&tar)) else { continue };
        files_seen += package.files.len() - 1;
        for path in package.files.keys() {
            assert!(
                Path::new(path).components().all(|part| matches!(part, Component::Normal(_))),
                "{path:?}"
            );
            assert!(
                !path.contains(['\\', '\0'])
                    && !path.split('/').any(|part| part.is_empty() || part.starts_with("C:")),
                "{path:?}"
            );
        }
    }
    assert!(files_seen > 30, "{files_seen}");
}
