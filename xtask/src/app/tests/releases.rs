//! Every locked release of a package, which bounds a bundled dependency.

use super::case::LockfileCase;
use crate::app::{Lockfile, PackageManager};

#[test]
fn releases_go_by_their_real_name_once_each() {
    for (name, expected) in [
        ("npm-v1-caret-older", "8.3.2 11.0.3"),
        ("npm-v3-alias-beside", "8.3.2 11.1.0"),
        ("npm-v3-file-folder", ""),
        ("npm-v1-alias", "8.3.2"),
        ("pnpm-v6-alias", "8.3.2"),
        ("pnpm-v9-catalog", "9.0.1 11.1.0"),
        ("pnpm-v9-patched", "9.0.1"),
        ("yarn-v1-alias-prerelease", "8.3.2 9.0.0-beta.0"),
        ("yarn-berry-alias", "8.3.2"),
        ("yarn-berry-patch", "9.0.1"),
        ("bun-alias", "8.3.2"),
    ] {
        let app = LockfileCase::named(name).load();
        let versions: Vec<_> = app.locked("uuid").iter().map(|it| it.version.to_string()).collect();
        assert_eq!(versions.join(" "), expected, "{name}");
    }
}

#[test]
fn every_format_but_berry_gives_the_tarballs_hash() {
    let hashes = |name| LockfileCase::named(name).load().locked("uuid")[0].integrity.clone();
    let expected = hashes("npm-v3-transitive-only");
    assert!(matches!(&expected[..], [hash] if hash.starts_with("sha512-+NYs2QeM")));
    for name in [
        "npm-v1-alias",
        "pnpm-v6-alias",
        "pnpm-v9-transitive-only",
        "yarn-v1-alias-prerelease",
        "bun-alias",
    ] {
        assert_eq!(hashes(name), expected, "{name}");
    }
    assert!(hashes("yarn-berry-alias").is_empty());
}

#[test]
fn copies_that_disagree_keep_all_their_hashes() {
    let text = "a@1:\n  version \"1.0.0\"\n  integrity \"sha512-B sha1-A\"\n\
                a@^1:\n  version \"1.0.0\"\n  integrity sha512-C\n";
    let lockfile = Lockfile::parse(PackageManager::Yarn, text).unwrap();
    assert_eq!(lockfile.locked("a").len(), 1);
    assert_eq!(lockfile.locked("a")[0].integrity, ["sha1-A", "sha512-B", "sha512-C"]);
}

#[test]
fn pnpms_own_document_holds_none_of_the_apps_releases() {
    assert!(LockfileCase::named("pnpm-v9-two-documents").load().locked("pnpm").is_empty());
}
