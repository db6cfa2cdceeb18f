use super::{GHSA, left_and_pad};
use crate::support::project::Project;

fn waived(id: &str, library: &str, expires: &str) -> Project {
    let project = left_and_pad();
    project.registry.advise("pad", GHSA, "high", "*", "Slow");
    let waiver = format!(
        "\n[[waivers]]\nid = '{id}'\nlibrary = '{library}'\nreason = 'Bounded'\nexpires = {expires}\n"
    );
    project.write("registry.toml", project.read("registry.toml") + &waiver);
    project
}

#[test]
fn a_waived_advisory_passes_and_is_still_shown() {
    let project = waived(GHSA, "left", "2999-01-31");
    assert_eq!(project.run("audit").ok().prints(&[GHSA, "until 2999-01-31"]).stderr, "");
    let report = project.run("audit --format json").ok().json();
    assert_eq!(report["findings"][0]["waiver"]["reason"], "Bounded");
}

#[test]
fn an_expired_waiver_fails_and_waives_nothing() {
    let project = waived(GHSA, "left", "2020-01-31");
    project.run("audit").exits(1).says(&["expired on 2020-01-31", "has the high advisory"]);
}

#[test]
fn a_waiver_of_another_advisory_or_library_is_unused() {
    for (id, library) in [("GHSA-5555-6666-7777", "left"), (GHSA, "right")] {
        let outcome = waived(id, library, "2999-01-31").run("audit").exits(1);
        outcome.says(&[&format!("warning: the waiver of {id} for {library} is unused")]);
    }
}
