//! Imports point one way. The compiler holds that between crates, and this test between modules.

mod imports;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use self::imports::{Import, imports_of};

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

#[test]
fn no_modules_import_each_other() {
    let runtime = repository().join("sandbox-runtime");
    let inner =
        fs::read_dir(&runtime).unwrap().map(|entry| entry.unwrap().path().join("src/lib.rs"));
    let mut roots: Vec<_> = inner.filter(|root| root.is_file()).collect();
    assert!(roots.len() >= 3, "{roots:?}");
    roots.extend(["src/lib.rs", "cli/main.rs", "../xtask/src/lib.rs"].map(|it| runtime.join(it)));
    for root in roots {
        assert_eq!(cycles(&imports_of(&root)), [""; 0], "in {}", root.display());
    }
}

/// The order is read from the manual, so that the two cannot disagree.
#[test]
fn each_layer_uses_only_those_below_it() {
    let manual = fs::read_to_string(repository().join("docs/architecture.md")).unwrap();
    for folder in ["xtask/src/", "sandbox-runtime/src/"] {
        let listed = manual.lines().skip_while(|line| !line.starts_with(folder)).skip(1);
        let listed = listed.take_while(|line| line.starts_with("  "));
        let layers: Vec<_> =
            listed.filter_map(|line| line.trim().split(['/', '.']).next()).collect();
        let imports = imports_of(&repository().join(folder).join("lib.rs"));
        assert!(imports.len() > 100);
        assert_eq!(upward(&imports, &layers), [""; 0], "in {folder}");
    }
}

#[test]
fn every_way_to_import_is_seen() {
    let check = |files: &[(&str, &str)]| {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("high")).unwrap();
        let sound = [
            ("lib.rs", "mod high; mod low; pub use self::high::Top;"),
            ("high/mod.rs", "mod inner; pub struct Top(inner::Inner);"),
            ("high/inner.rs", "use crate::low::Low; #[cfg(test)] mod tests { use crate::Top; }"),
            ("low.rs", ""),
        ];
        for (name, text) in sound.iter().chain(files) {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let imports = imports_of(&folder.path().join("lib.rs"));
        (cycles(&imports).len(), upward(&imports, &["high", "low"]).len())
    };
    assert_eq!(check(&[]), (0, 0));
    for low in [
        "use crate::{high::{Top as T}};",
        "use super::high::*;",
        "fn f(_: crate::high::Top) {}",
        "fn f() { vec![crate::high::Top]; }",
    ] {
        assert_eq!(check(&[("low.rs", low)]), (1, 1), "{low}");
    }
    assert_eq!(check(&[("low.rs", "use crate::Top;")]).0, 1);
    assert_eq!(check(&[("high/inner.rs", "use super::Top;")]), (1, 0));
}

/// In each module, its own file and its children, each with all that is below it, form no cycle.
fn cycles(imports: &BTreeSet<Import>) -> Vec<String> {
    let mut edges_in: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for Import { from, to } in imports {
        let depth = from.iter().zip(to).take_while(|(a, b)| a == b).count();
        let [from_part, to_part] = [from, to].map(|path| path.get(depth).map_or("self", |it| it));
        edges_in.entry(&from[..depth]).or_default().insert((from_part, to_part));
    }
    let mut cycles = Vec::new();
    for (parent, mut edges) in edges_in {
        // An edge that nothing leads to, or that leads to nothing, is in no cycle.
        while let Some(&loose) = edges.iter().find(|(from, to)| {
            !edges.iter().any(|edge| edge.1 == *from) || !edges.iter().any(|edge| edge.0 == *to)
        }) {
            edges.remove(&loose);
        }
        if !edges.is_empty() {
            cycles.push(format!("in crate::{}: {edges:?}", parent.join("::")));
        }
    }
    cycles
}

fn upward(imports: &BTreeSet<Import>, layers: &[&str]) -> Vec<String> {
    let rank = |name: &String| {
        let place = layers.iter().position(|layer| layer == name);
        place.unwrap_or_else(|| panic!("docs/architecture.md does not list {name}"))
    };
    let goes_up = |Import { from, to }: &&Import| {
        from.first().zip(to.first()).is_some_and(|(from, to)| rank(to) < rank(from))
    };
    imports.iter().filter(goes_up).map(|import| format!("{import:?}")).collect()
}
