//! Branches that real git merges, with no merge driver.

use sandbox_runtime::Registry;
use serde_json::{Map, json};

use super::{LOCK, two_libraries};
use crate::support::project::Project;

/// In the lock's order, so each is a neighbour of the next.
const LIBRARIES: [&str; 5] = ["@scope/one", "a", "a-b", "a.js", "zed"];
/// They sort before, among and after the libraries' own packages.
const DEPENDENCIES: [&str; 4] = ["@early/dep", "aa", "pad", "zzz"];
const NEXT_VERSIONS: [&str; 2] = ["2.0.0", "3.0.0"];

/// Releases that gain and lose dependencies, scripts and authority, so that tables of the lock and
/// lines of `registry.toml` come and go at the edges of each library.
fn generated_project(random: &mut fastrand::Rng) -> Project {
    let app = LIBRARIES.map(|name| format!("{name}@3.0.0"));
    let project = Project::new(&app.each_ref().map(String::as_str));
    for name in DEPENDENCIES {
        project.publish_plain(&[&format!("{name}@1.0.0"), &format!("{name}@2.0.0")]);
    }
    let mut libraries = LIBRARIES;
    random.shuffle(&mut libraries);
    for name in libraries {
        for version in ["1.0.0"].into_iter().chain(NEXT_VERSIONS) {
            let (mut source, mut dependencies) = (String::new(), Map::new());
            for dependency in DEPENDENCIES {
                if random.u8(..3) == 0 {
                    dependencies.insert(dependency.into(), format!("^{}", random.u8(1..3)).into());
                    source.extend(random.bool().then(|| format!("require('{dependency}');")));
                }
            }
            source += if random.bool() { "exports.f = () => URL;" } else { "exports.f = () => 1;" };
            let scripts = if random.bool() { json!({"install": version}) } else { json!({}) };
            let extra = json!({"dependencies": dependencies, "scripts": scripts});
            project.publish(&format!("{name}@{version}"), &source, extra);
        }
        project.run(&format!("add {name}@1.0.0 --no-behaviour")).ok();
    }
    project.commit();
    project
}

/// `MERGE_SEEDS=50` runs more.
#[test]
fn upgrades_of_unrelated_libraries_merge_cleanly() {
    let seeds = std::env::var("MERGE_SEEDS").map_or(1, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let mut random = fastrand::Rng::with_seed(seed);
        let project = generated_project(&mut random);
        let moves = (0..LIBRARIES.len()).flat_map(|at| NEXT_VERSIONS.map(|version| (at, version)));
        let moves = Vec::from_iter(moves);
        let branch = |(at, version)| format!("upgrade-{at}-{version}");
        for &(at, version) in &moves {
            let upgrade = format!("upgrade {}@{version} --accept URL", LIBRARIES[at]);
            project.branch(&branch((at, version)), &upgrade);
        }
        let pairs = moves.iter().flat_map(|&one| moves.iter().map(move |&other| (one, other)));
        for (one, other) in pairs.filter(|(one, other)| one.0 < other.0) {
            println!("seed {seed}: {one:?} and {other:?}");
            project.merge(&branch(one), &branch(other)).ok();
            if other.0 == one.0 + 1 && one.1 < other.1 {
                project.run("regen --locked").ok();
                project.refuses("check", 0);
                let built = Registry::open_project(&project.root).unwrap().libraries();
                assert_eq!([&*built[one.0].version, &*built[other.0].version], [one.1, other.1]);
            }
        }
    }
}

#[test]
fn the_runtime_refuses_either_branchs_registry_after_a_merge() {
    let project = two_libraries();
    project.commit();
    let built = ["left", "right"].map(|name| {
        project.branch(name, &format!("upgrade {name}"));
        project.files().remove("vendored/dist/registry.bin").unwrap()
    });
    project.merge("left", "right").ok();
    for (registry, behind) in built.iter().zip(["right", "left"]) {
        project.write("vendored/dist/registry.bin", registry);
        let error = Registry::open_project(&project.root).unwrap_err().to_string();
        assert!(error.contains(behind) && error.contains("regen --locked"), "{error}");
    }
    // A command that takes libraries from `dist/` must not keep the stale one.
    project.run("upgrade right").ok();
    project.refuses("check", 0);
}

#[test]
fn additions_merge_unless_their_names_fall_in_one_gap_and_then_regen_mends_the_lock() {
    let project = two_libraries();
    project.publish_plain(&["first@1.0.0", "middle@1.0.0", "next@1.0.0", "tail@1.0.0"]);
    project.commit();
    for name in ["first", "middle", "next", "tail"] {
        project.branch(name, &format!("add {name} --sandbox-only tests"));
    }
    project.branch("left", "upgrade left");
    project.branch("right", "upgrade right");
    project.branch("gone", "remove left");
    for (ours, theirs) in [
        ("first", "middle"),
        ("middle", "tail"),
        ("first", "left"),
        ("middle", "left"),
        ("middle", "right"),
        ("gone", "right"),
    ] {
        project.merge(ours, theirs).ok();
        project.run("regen --locked").ok();
    }

    project.merge("middle", "next").exits(1).prints(&["registry.toml", LOCK]);
    project.git("checkout --ours registry.toml").ok();
    let next = "[libraries.next]\nversion = '1.0.0'\nsandbox-only = 'tests'\n";
    project.write("registry.toml", project.read("registry.toml") + next);
    project.run("regen --offline").ok();
    project.refuses("check", 0);
    assert_eq!(project.lock().libraries.len(), 4);
}

/// `addon` has `core` as a peer. Its release 2.0.0 takes only `core` 1.
fn addon_and_core() -> Project {
    let project = Project::new(&["addon@2.0.0", "core@2.0.0"]);
    project.publish_plain(&["core@1.0.0", "core@2.0.0"]);
    for (id, range) in [("addon@1.0.0", "*"), ("addon@2.0.0", "^1")] {
        let peers = json!({"peerDependencies": {"core": range}});
        project.publish(id, "exports.core = require('core');", peers);
    }
    project
}

#[test]
fn a_clean_merge_that_breaks_a_peer_range_fails() {
    let project = addon_and_core();
    project.run("add core@1.0.0").ok();
    project.run("add addon@1.0.0").ok();
    project.commit();
    project.branch("addon", "upgrade addon");
    project.branch("core", "upgrade core");
    project.merge("addon", "core").ok();
    for command in ["check", "regen --locked"] {
        project.refuses(command, 1).says(&["addon@2.0.0", "^1"]);
    }
    assert_eq!(project.run("diff --base main --format json").ok().json()["ok"], false);
}

#[test]
fn a_clean_merge_that_bundles_a_copy_of_a_library_fails_until_regen() {
    let project = addon_and_core();
    project.publish_plain(&["between@1.0.0"]);
    project.run("add between --sandbox-only tests").ok();
    project.commit();
    project.branch("addon", "add addon@1.0.0");
    project.branch("core", "add core@2.0.0");
    project.merge("addon", "core").ok();
    for command in ["check", "regen --locked", "diff --base main"] {
        project.refuses(command, 1).says(&["registry.lock"]);
    }
    project.run("regen").ok();
    assert_eq!(project.packages("addon"), ["addon@1.0.0"]);
}
