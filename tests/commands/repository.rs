//! This repository's own project, with the real uuid and ajv.

use crate::support::project::Project;

#[test]
fn regen_reproduces_the_committed_files_and_uuid_upgrades() {
    let project = Project::repository();
    let committed = project.files();
    project.run("regen").ok().prints(&["uuid", "11.1.1", "13.0.2", "ajv", "8.18.0", "passed"]);
    let mut built = project.files();
    built.retain(|path, _| !path.starts_with("vendored/dist/"));
    assert!(built == committed, "run `cargo xtask vendored regen` and commit the result");
    assert!(project.read("vendored/dist/ajv.NOTICES.txt").contains("Permission is hereby granted"));

    project.refuses("upgrade uuid@14.0.3", 1).says(&["14.0.3", "13.0.2"]);
    project.mirror("uuid@13.0.2");
    project.run("upgrade uuid@13.0.2").ok();
    project.run("check").ok();
}

#[test]
#[ignore = "needs Node"]
fn the_suites_hold_in_node_too() {
    Project::repository().run("test --node").ok().prints(&["uuid", "ajv", "passed"]);
}

#[test]
fn the_readme_shows_real_output() {
    let project = Project::repository();
    let steps: Vec<_> = include_str!("../../README.md")
        .split("\n$ ")
        .filter_map(|step| step.strip_prefix("cargo xtask vendored "))
        .collect();
    assert_eq!(steps.len(), 2);
    for (arguments, shown) in steps.iter().filter_map(|step| step.split_once('\n')) {
        let outcome = project.run(arguments);
        assert_eq!((outcome.stdout + &outcome.stderr).trim_end(), shown);
    }
}
