//! Links, other file systems, and users without a home.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::process::Command;

use crate::commands::{LOCK, two_libraries};
use crate::support::project::Outcome;

#[test]
#[cfg(target_os = "linux")]
fn dist_may_be_on_another_file_system_among_other_files() {
    let project = two_libraries();
    let elsewhere = tempfile::tempdir_in("/dev/shm").unwrap();
    let device = |path: &std::path::Path| fs::metadata(path).unwrap().dev();
    assert_ne!(device(elsewhere.path()), device(&project.root));
    fs::write(elsewhere.path().join("mine.js"), "").unwrap();
    project.delete("vendored/dist");
    symlink(&elsewhere, project.root.join("vendored/dist")).unwrap();
    for command in ["regen --locked", "upgrade left", "remove right", "check"] {
        project.run(command).ok();
    }
    let mut names =
        Vec::from_iter(fs::read_dir(&elsewhere).unwrap().map(|it| it.unwrap().file_name()));
    names.sort();
    assert_eq!(names, ["left.NOTICES.txt", "left.js", "mine.js", "registry.bin"]);
}

#[test]
fn a_linked_manifest_or_lock_is_written_through_and_no_other_link_is() {
    let project = two_libraries();
    let snapshot = "vendored/left/snapshot.toml";
    let links = [("registry.toml", "app/a"), (LOCK, "app/b"), (snapshot, "app/c")];
    for (link, target) in links.map(|(a, b)| (project.root.join(a), project.root.join(b))) {
        fs::rename(&link, &target).unwrap();
        fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(target, link).unwrap();
    }
    project.run("upgrade left").ok();
    assert_eq!(links.map(|(link, _)| project.root.join(link).is_symlink()), [true, true, false]);
    assert_eq!(
        links.map(|(_, target)| project.read(target).contains("2.0.0")),
        [true, true, false]
    );
    assert_eq!(fs::metadata(project.root.join("app/a")).unwrap().mode() & 0o777, 0o640);
    project.run("check").ok();
}

#[test]
fn without_a_home_the_cache_stays_out_of_the_checkout() {
    let project = two_libraries();
    let before = project.files();
    let set_up = "unset CARGO_VENDORED_CACHE; export HOME=. XDG_CACHE_HOME=caches";
    project.run_after(set_up, "check").ok();
    assert!(project.files() == before);
    let outside = fs::read_dir(project.root.join("..")).unwrap();
    assert_eq!(outside.count(), 1, "the temporary cache was left behind");
}

#[test]
fn the_manuals_offline_recipe_survives_a_common_gitignore() {
    let mut project = two_libraries();
    let pages = [include_str!("../../docs/upgrading.md"), include_str!("../../docs/registries.md")];
    let [path, same] =
        pages.map(|it| it.split_once("[cache]\n").unwrap().1.lines().next().unwrap());
    assert_eq!(path, same);
    project.write("registry.toml", project.read("registry.toml") + "\n[cache]\n" + path);
    project.write(".gitignore", ".cache\ncache/\n*.tgz\ntmp/\ndist\nvendor/\n.npm\n");
    project.run("regen").ok();
    for arguments in ["init -q", "add .", "clean -qfdx"] {
        let mut git = Command::new("git");
        Outcome::of(git.args(arguments.split(' ')).current_dir(&project.root)).ok();
    }
    project.use_empty_cache();
    project.run("regen --locked --offline").ok();
}
