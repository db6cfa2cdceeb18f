use sandbox_runtime::{ENGINE, Grants, Registry, RegistryError, compile};

use crate::support::*;

fn encoded() -> Vec<u8> {
    Registry::encode(&[library("b", "return 2"), library("a", "return 1")])
}

fn write_lock(project: &std::path::Path, sha256: &str) {
    let index = Registry::digests(&encoded()).unwrap().index_sha256;
    let lock = format!(
        "\u{feff}format = 1\r\n[registry]\r\nsha256 = '{sha256}'\r\nindex-sha256 = '{index}'\r\n"
    );
    write(project, &[("vendored/registry.lock", &lock), ("vendored/dist/other", "")]);
}

#[test]
fn opening_one_library_checks_the_index_and_that_library_alone() {
    let (project, good) = (tempfile::tempdir().unwrap(), encoded());
    let open = |bytes: &[u8]| {
        std::fs::write(project.path().join("vendored/dist/registry.bin"), bytes).unwrap();
        Registry::open_project_for(
            project.path(),
            &Grants { modules: ["b".into()].into(), ..Grants::default() },
        )
    };
    write_lock(project.path(), &digest(&good));
    assert_eq!(open(&good).unwrap().libraries(), [library("b", "return 2")]);
    let [a, b] = [("a", "return 1"), ("b", "return 2")].map(|(name, body)| library(name, body));
    let end_of_a = good.len() - b.bytecode.len();
    for at in 0..good.len() {
        let mut altered = good.clone();
        altered[at] ^= 0x81;
        if (end_of_a - a.bytecode.len()..end_of_a).contains(&at) {
            assert_eq!(open(&altered).unwrap().libraries(), std::slice::from_ref(&b), "{at}");
        } else {
            assert!(open(&altered).is_err(), "{at}");
        }
        assert!(open(&good[..at]).is_err(), "{at}");
    }
    write_lock(project.path(), &digest(b"another file"));
    assert!(matches!(open(&good), Err(RegistryError::Digest { .. })));
}

#[test]
fn the_same_libraries_give_the_same_bytes() {
    assert_eq!(encoded(), Registry::encode(&[library("a", "return 1"), library("b", "return 2")]));
}

#[test]
fn every_altered_byte_and_every_truncation_is_refused_with_a_cure() {
    let (good, expected) = (encoded(), digest(&encoded()));
    for at in 0..good.len() {
        let mut altered = good.clone();
        altered[at] ^= 1;
        for bad in [altered, good[..at].to_vec()] {
            let error = Registry::from_bytes(bad, &expected).unwrap_err().to_string();
            assert!(error.contains("cargo vendored regen"), "{error}");
        }
    }
}

#[test]
fn another_engine_is_refused_even_with_the_right_digest() {
    let mut bytes = encoded();
    let at = bytes.windows(ENGINE.len()).position(|window| window == ENGINE.as_bytes()).unwrap();
    bytes[at] = b'x';
    let error = Registry::from_bytes(bytes.clone(), &digest(&bytes)).unwrap_err();
    assert!(
        matches!(error, RegistryError::Engine { .. })
            && error.to_string().contains("--update-engine")
    );
}

#[test]
fn a_project_opens_by_its_lock_as_windows_saves_it() {
    let project = tempfile::tempdir().unwrap();
    write_lock(project.path(), &digest(&encoded()));
    assert!(
        Registry::open_project(project.path()).unwrap_err().to_string().contains("regen --locked")
    );
    std::fs::write(project.path().join("vendored/dist/registry.bin"), encoded()).unwrap();
    assert_eq!(
        Registry::open_project(project.path()).unwrap().modules().collect::<Vec<_>>(),
        ["a", "b"]
    );
}

#[test]
fn a_syntax_error_names_the_bundle_and_line() {
    let error = compile("x", "\n\nlet let;").unwrap_err().to_string();
    assert!(error.contains("vendored/dist/x.js:3"), "{error}");
}

#[test]
fn the_engine_name_follows_the_pins() {
    let manifest = include_str!("../../worker/Cargo.toml");
    let bindings = ENGINE.split('+').find_map(|part| part.strip_prefix("rquickjs-")).unwrap();
    let pins: Vec<_> = manifest.lines().filter(|line| line.starts_with("rquickjs")).collect();
    assert!(
        pins.len() >= 3 && pins.iter().all(|line| line.contains(&format!("\"={bindings}\""))),
        "{pins:?}"
    );
    // SAFETY: the engine returns a static C string.
    let engine = unsafe { std::ffi::CStr::from_ptr(rquickjs::qjs::JS_GetVersion()) };
    assert!(ENGINE.starts_with(&format!("quickjs-ng-{}+", engine.to_str().unwrap())));
}
