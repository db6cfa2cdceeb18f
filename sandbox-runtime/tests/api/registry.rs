use sandbox_runtime::{ENGINE, Grants, Library, Registry, RegistryError, compile};
use tempfile::TempDir;

use crate::support::*;

const REGISTRY: &str = "vendored/dist/registry.bin";

fn libraries() -> Vec<Library> {
    vec![library("a", "return 1"), library("b", "return 2")]
}

fn encoded() -> Vec<u8> {
    Registry::encode(&[library("b", "return 2"), library("a", "return 1")])
}

/// A project with no `registry.bin`, whose lock has [`libraries`] and was saved on Windows.
fn project_locked_to(engine: &str) -> TempDir {
    let mut lock = format!("\u{feff}format = 2\r\n[registry]\r\nengine = '{engine}'\r\n");
    for Library { name, version, bytecode, .. } in libraries() {
        lock += &format!(
            "[libraries.{name}]\r\nversion = '{version}'\r\nmodules = ['{name}']\r\n\
            bytecode-sha256 = '{}'\r\n",
            digest(&bytecode)
        );
    }
    let project = tempfile::tempdir().unwrap();
    write(project.path(), &[("vendored/registry.lock", &lock), ("vendored/dist/other", "")]);
    project
}

/// Opens `bytes` as the project's registry: whole, and for `b` alone.
fn open_both_ways(project: &TempDir, bytes: &[u8]) -> [Result<Registry, RegistryError>; 2] {
    std::fs::write(project.path().join(REGISTRY), bytes).unwrap();
    let grants = Grants { modules: ["b".into()].into(), ..Grants::default() };
    [Registry::open_project(project), Registry::open_project_for(project, &grants)]
}

#[test]
fn a_project_checks_every_byte_but_those_of_libraries_that_it_does_not_keep() {
    let (project, good, libraries) = (project_locked_to(ENGINE), encoded(), libraries());
    let [whole, one] = open_both_ways(&project, &good);
    assert_eq!(whole.unwrap().libraries(), libraries);
    assert_eq!(one.unwrap().libraries(), libraries[1..]);
    let end_of_a = good.len() - libraries[1].bytecode.len();
    for (at, bits) in (0..good.len()).flat_map(|at| [(at, 0x01), (at, 0x81)]) {
        let mut altered = good.clone();
        altered[at] ^= bits;
        let [whole, one] = open_both_ways(&project, &altered);
        assert!(whole.unwrap_err().to_string().contains("regen --locked"), "{at}");
        if (end_of_a - libraries[0].bytecode.len()..end_of_a).contains(&at) {
            assert_eq!(one.unwrap().libraries(), libraries[1..], "{at}");
        } else {
            assert!(one.is_err(), "{at}");
        }
        assert!(open_both_ways(&project, &good[..at]).iter().all(Result::is_err), "{at}");
    }
    assert!(open_both_ways(&project, &[&good[..], &[0]].concat()).iter().all(Result::is_err));
}

#[test]
fn a_well_formed_registry_that_is_not_the_locks_is_stale() {
    let edits: [fn(&mut Vec<Library>); 10] = [
        |all| all[0].bytecode = all[1].bytecode.clone(),
        |all| (all[0].name, all[1].name) = ("b".into(), "a".into()),
        |all| all[0].version = "1.0.1".into(),
        |all| all[0].dynamic_code = true,
        |all| all[0].modules.push("b".into()),
        |all| all[1].peers.push("a".into()),
        |all| drop(all.remove(0)),
        |all| all.clear(),
        |all| all.push(library("c", "return 3")),
        |all| all.push(all[1].clone()),
    ];
    let project = project_locked_to(ENGINE);
    for (case, edit) in edits.iter().enumerate() {
        let mut edited = libraries();
        edit(&mut edited);
        for opened in open_both_ways(&project, &Registry::encode(&edited)) {
            assert!(matches!(opened, Err(RegistryError::Stale { .. })), "{case}: {opened:?}");
        }
    }
}

#[test]
fn bytecode_that_was_locked_for_another_engine_is_refused_whatever_the_file_says() {
    for opened in open_both_ways(&project_locked_to("another"), &encoded()) {
        assert!(matches!(opened, Err(RegistryError::Engine { found }) if found == "another"));
    }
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
fn a_registry_that_was_never_built_names_the_cure() {
    let error = Registry::open_project(project_locked_to(ENGINE)).unwrap_err();
    assert!(error.to_string().contains("regen --locked"));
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
