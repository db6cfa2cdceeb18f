//! What the lock's records need, and what an edit to them comes to.

use super::*;

#[test]
fn what_is_locked_needs_no_attestation() {
    let mut project = with_verified_release();
    hide(&project, "2.0.0");
    project.use_empty_cache();
    project.refuses("regen --locked", 0);
    project.refuses("check", 0).says(&["warning: could not tell", "sigstore@2.0.0"]);
    project.refuses("regen --update-provenance", 2).says(&["could not tell"]);

    let asked = project.registry.requests().len();
    for command in ["regen", "regen --locked", "check --offline"] {
        assert_eq!(project.refuses(command, 0).stderr, "");
    }
    assert_eq!(project.registry.requests().len(), asked);

    publish_user(&project, "right@1.0.0", "2.0.0");
    project.run("add right").ok();
    assert_eq!(record(&project, "right", "2.0.0"), record(&project, "left", "2.0.0"));
}

#[test]
fn an_edited_or_deleted_record_fails_check_and_regen_restores_it() {
    let project = with_verified_release();
    let whole = project.read(LOCK);
    let start = whole.find("[libraries.left.packages.\"sigstore@2.0.0\".provenance]").unwrap();
    let end = whole.find(COMMIT).unwrap() + COMMIT.len() + 1;
    for edited in
        [whole.replace(REPOSITORY, "https://git.example/x"), whole.replace(&whole[start..end], "")]
    {
        project.write(LOCK, edited);
        for command in ["check --offline", "regen --locked"] {
            project.refuses(command, 1).says(&["was edited", "provenance"]);
        }
        project.run("regen").ok();
        assert_eq!(project.read(LOCK), whole);
    }
}

#[test]
fn regen_does_not_vouch_for_an_edit_that_it_cannot_verify() {
    let mut project = with_verified_release();
    project.edit(LOCK, COMMIT, "0000");
    hide(&project, "2.0.0");
    project.use_empty_cache();
    project.refuses("regen", 2).says(&["could not tell whether the provenance of sigstore@2.0.0"]);
}

#[test]
fn check_finds_an_edit_whose_digest_was_made_to_fit() {
    let project = with_verified_release();
    project.edit(LOCK, COMMIT, "0000");
    // A refusal shows the digest that the edited lines add up to.
    let stderr = project.refuses("check", 1).stderr;
    let line = stderr.lines().find(|line| line.contains("packages-sha256: has")).unwrap();
    let digests = Vec::from_iter(line.split('"').skip(1).step_by(2));
    project.edit(LOCK, digests[0], digests[1]);
    project.refuses("regen --locked", 0);

    project.refuses("check", 1).says(&[
        "provenance of sigstore@2.0.0",
        "not its certificate's",
        COMMIT,
    ]);
    project.run("regen --update-provenance").ok().says(&["warning", "not its certificate's"]);
    project.refuses("check", 0);
}
