//! Damaged and outsized files never crash the reader.

use fastrand::Rng;

use super::case::{LockfileCase, as_saved_on_windows};
use crate::app::{App, Lockfile, PackageManager};

const MANAGERS: [PackageManager; 4] =
    [PackageManager::Npm, PackageManager::Pnpm, PackageManager::Yarn, PackageManager::Bun];

#[rustfmt::skip]
const SPLINTERS: &[&str] = &[
    "@", "/", ":", "::", "\"", "'", "(", ">", "$", "#", ",", "é", "\n", "  ", "{", "[", "*", "&a ",
    "npm:", "patch:", "catalog:", "%", "\n---\n", "\u{1b}", "\\u001b", "99999999999999999999",
];

fn mutate(text: &str, rng: &mut Rng) -> String {
    let mut text = text.to_owned();
    for _ in 0..rng.usize(1..4) {
        let start = text.floor_char_boundary(rng.usize(..=text.len()));
        let end = text.floor_char_boundary(start + rng.usize(..12));
        match rng.u8(..8) {
            0 => text.truncate(start),
            1 | 2 => text.replace_range(start..end, ""),
            _ => text.insert_str(start, rng.choice(SPLINTERS).unwrap()),
        }
    }
    text
}

#[test]
fn a_damaged_project_gives_a_locked_version_or_a_printable_reason() {
    let mut rng = Rng::with_seed(1);
    for case in LockfileCase::all() {
        for file in case.files().iter().filter(|file| *file != "case.json") {
            let clean = case.read(file);
            for _ in 0..12 {
                case.write(file, &mutate(&clean, &mut rng));
                let Ok(app) = App::load(case.path(&case.app)) else { continue };
                match app.resolve("uuid") {
                    Ok(version) => {
                        assert!(app.release("uuid", &version).is_some())
                    }
                    Err(why) => assert!(!why.to_string().contains(char::is_control), "{why:?}"),
                }
            }
            case.write(file, &clean);
        }
    }
}

#[test]
fn a_damaged_lockfile_reads_the_same_when_saved_on_windows() {
    let mut rng = Rng::with_seed(2);
    for case in LockfileCase::all() {
        let clean = std::fs::read_to_string(case.load().lockfile().unwrap()).unwrap();
        for _ in 0..5 {
            let text = mutate(&clean, &mut rng);
            let windows = as_saved_on_windows(&text);
            let unix = windows.trim_start_matches('\u{feff}').replace("\r\n", "\n");
            for manager in MANAGERS {
                let parse = |text| Lockfile::parse(manager, text).ok();
                assert_eq!(parse(&windows), parse(&unix), "{manager}: {unix}");
            }
        }
    }
}

#[test]
fn anchors_cannot_multiply_a_file() {
    let doubled = (0..64).map(|n| format!("a{}: &a{} [*a{n}, *a{n}]\n", n + 1, n + 1));
    let text = format!("a0: &a0 x\n{}", doubled.collect::<String>());
    let error = Lockfile::parse(PackageManager::Pnpm, &text).unwrap_err();
    assert!(error.to_string().contains("anchors repeat too much"), "{error}");
}

#[test]
fn endless_nesting_is_refused() {
    for opener in ["[", "{\"a\":", "- ", "? "] {
        for manager in MANAGERS {
            assert!(
                Lockfile::parse(manager, &opener.repeat(100_000)).is_err(),
                "{manager} {opener}"
            );
        }
    }
}
