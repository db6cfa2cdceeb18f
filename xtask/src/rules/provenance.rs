//! What a release's provenance is compared with, and the words for each way that it falls short.

use std::fmt::Display;

use crate::model::amendment::Amendment;
use crate::model::code::ProblemCode;
use crate::model::lock::{Lock, LockedRelease};
use crate::model::manifest::ProjectManifest;
use crate::model::package_id::PackageId;
use crate::model::paths::LOCK;
use crate::model::problem::Problem;
use crate::model::provenance::{ExpectedSource, Provenance};
use crate::model::wording::{list, shell_word};

const MAX_NAMED: usize = 3;
const UPDATE: &str = "`cargo vendored regen --update-provenance`";

/// The locked releases that `new` follows, nearest first: lower ones of its own tree, then those of
/// the rest of the lock. A higher one counts only if the tree steps down from it, since an old major
/// beside a new one is often from before its publisher had provenance.
pub fn predecessors<'a, 'b>(
    new: &PackageId,
    old_tree: &'a [LockedRelease<'b>],
    new_tree: &[LockedRelease],
    elsewhere: &'a [LockedRelease<'b>],
) -> Vec<&'a LockedRelease<'b>> {
    let of_its_name = |releases: &'a [LockedRelease<'b>]| {
        let mut same = Vec::from_iter(releases.iter().filter(|it| it.id.name == new.name));
        same.sort_by(|a, b| b.id.cmp(&a.id));
        same.into_iter().partition::<Vec<_>, _>(|it| it.id <= *new)
    };
    let (mut found, higher) = of_its_name(old_tree);
    if found.is_empty() && !new_tree.iter().any(|it| it.id.name == new.name && it.id > *new) {
        found.extend(higher.into_iter().rev());
    }
    found.extend(of_its_name(elsewhere).0);
    found
}

/// What the nearest of these that has a record makes us expect.
pub fn recorded_source(predecessors: &[&LockedRelease]) -> Option<ExpectedSource> {
    predecessors.iter().find_map(|it| Some(it.record?.expected_source(&it.id.version)))
}

/// A problem for each release that `after` holds against the records of `before`, with no reason in
/// `manifest`. Writing the lock anew, or by hand, leaves such a release.
pub fn unaccepted(before: &Lock, after: &Lock, manifest: &ProjectManifest) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (name, library) in &manifest.libraries {
        let Some((old, new)) = before.libraries.get(name).zip(after.libraries.get(name)) else {
            continue;
        };
        let (old, new) = (old.releases(), new.releases());
        for release @ LockedRelease { id, .. } in &new {
            let is_kept = old.iter().any(|it| it.id == *id && it.record == release.record);
            let expected = recorded_source(&predecessors(id, &old, &new, &[]));
            let Some(expected) = expected.filter(|_| !is_kept) else { continue };
            let mut accepted = library.accepted_releases.iter();
            let has_reason = match release.verified() {
                Some(found) if expected.is_met_by(found) => continue,
                // A branch may have gone on to a later release from the accepted repository.
                Some(found) => accepted.any(|(named, it)| {
                    named.name == id.name && it.repository.as_ref() == Some(&found.repository)
                }),
                None => accepted.any(|(named, it)| named == id && it.repository.is_none()),
            };
            if !has_reason {
                let message = format!(
                    "{LOCK} drops the provenance that tied {} to {}, and no reason covers {id}",
                    id.name, expected.expected_repository
                );
                let hint = "restore the lock from the base, and run `cargo vendored regen`";
                let problem = Problem::refused(ProblemCode::ProvenanceChanged, message).hint(hint);
                problems.push(problem.about(library));
            }
        }
    }
    problems
}

/// How a release falls short of what an earlier one makes us expect. A person may accept each.
pub enum Shortfall {
    Lost,
    OtherRepository(Provenance),
    /// The reason why nothing could be verified.
    CouldNotTell(String),
}

impl Shortfall {
    /// The repository that an acceptance must name.
    pub fn repository(&self) -> Option<&String> {
        match self {
            Self::OtherRepository(found) => Some(&found.repository),
            Self::Lost | Self::CouldNotTell(_) => None,
        }
    }

    /// `accepted_as` is the release that an acceptance names, which for a platform is esbuild's.
    pub fn problem(
        &self,
        id: &PackageId,
        expected: &ExpectedSource,
        accepted_as: &PackageId,
    ) -> Problem {
        let ExpectedSource { last_verified, expected_repository, .. } = expected;
        let before = format!("{}@{last_verified} was built from {expected_repository}", id.name);
        let ask =
            "a stolen npm token looks like this, so ask the maintainers; if the release is theirs,";
        let (cause, lead) = match self {
            Self::Lost => {
                let message = format!("{id} has lost its provenance\n{before}");
                (Problem::refused(ProblemCode::ProvenanceLost, message), ask)
            }
            Self::OtherRepository(found) => {
                let namesake = match expected.has_same_name(found) {
                    true => ", a new repository under the old name",
                    false => "",
                };
                let message = format!(
                    "the provenance of {id} names another source repository\n{before}\n\
                     {id} was built from {}{namesake}",
                    found.repository
                );
                (Problem::refused(ProblemCode::ProvenanceChanged, message), ask)
            }
            Self::CouldNotTell(why) => {
                let message =
                    format!("could not tell whether {id} has provenance: {why}\n{before}");
                let lead =
                    "use a registry that serves attestations, online; or, to go on unverified,";
                (Problem::unable(ProblemCode::ProvenanceUnknown, message), lead)
            }
        };
        let release = shell_word(&accepted_as.to_string());
        let flags = format!("--accept-provenance {release} --reason 'say why'");
        (cause.hint(format!("{lead} pass `{flags}` to `upgrade` or `regen`")))
            .or_retry(lead, Amendment::AcceptProvenance(accepted_as.clone()))
    }
}

pub fn invalid(id: &PackageId, why: impl Display) -> Problem {
    let message = format!("the provenance of {id} fails to verify: {why}");
    Problem::refused(ProblemCode::ProvenanceInvalid, message).hint(
        "this cannot be accepted: choose another version, and tell the registry's operator. If \
         every new release fails, update this tool, which holds Sigstore's keys",
    )
}

/// The problem of a record that is not what the certificate says.
pub fn misrecorded(id: &PackageId, found: &Provenance) -> Problem {
    let Provenance { repository, workflow, commit, .. } = found;
    let message = format!(
        "the provenance of {id} in {LOCK} is not its certificate's\n\
         it was built from {repository} at {commit}, by {workflow}"
    );
    Problem::refused(ProblemCode::ProvenanceInvalid, message)
        .hint(format!("find out who edited the lock; {UPDATE} records the certificate's"))
}

/// The problem of a record that had to be verified again, and could not be.
pub fn unconfirmed(id: &PackageId, why: &str) -> Problem {
    let message = format!("could not tell whether the provenance of {id} in {LOCK} is true: {why}");
    Problem::unable(ProblemCode::ProvenanceUnknown, message).hint(
        "run the command online, against a registry that serves attestations; if the lock was \
         edited, restore it from version control",
    )
}

/// One warning for all releases whose `subject` could not be checked, with the first one's reason.
pub fn unchecked<'a>(
    subject: &str,
    releases: impl IntoIterator<Item = (&'a PackageId, &'a String)>,
) -> Option<Problem> {
    let (ids, reasons): (Vec<_>, Vec<_>) = releases.into_iter().unzip();
    let why = reasons.first()?;
    let more = ids.len().saturating_sub(MAX_NAMED);
    let more = if more > 0 { format!(" and {more} more") } else { String::new() };
    let named = list(ids.iter().take(MAX_NAMED));
    let message = format!("could not tell whether the {subject} of {named}{more} holds: {why}");
    let hint = format!("against a registry that serves keys and attestations, run {UPDATE}");
    Some(Problem::unable(ProblemCode::ProvenanceUnknown, message).hint(hint))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The versions that `new` follows. Each list is of versions of one package.
    fn followed(new: &str, old_tree: &str, new_tree: &str, elsewhere: &str) -> String {
        let id = |version: &str| PackageId::try_from(format!("p@{version}.0.0")).unwrap();
        let release = |version| LockedRelease { id: id(version), integrity: None, record: None };
        let [old_tree, new_tree, elsewhere] = [old_tree, new_tree, elsewhere]
            .map(|versions| Vec::from_iter(versions.split_whitespace().map(release)));
        let found = predecessors(&id(new), &old_tree, &new_tree, &elsewhere);
        list(found.iter().map(|it| it.id.version.major()))
    }

    #[test]
    fn a_release_follows_the_nearest_that_it_could_replace() {
        assert_eq!(followed("5", "1 3", "1 5", "4 6"), "3, 1, 4");
        assert_eq!(followed("2", "4 3", "2", ""), "3, 4", "a step down");
        assert_eq!(followed("2", "1 5", "2 6", ""), "1", "two majors move side by side");
        assert_eq!(followed("1", "5", "1 6", "7"), "", "an old major joins a new one");
        assert_eq!(followed("5", "", "5", "5 2"), "5, 2", "it comes from another library");
    }
}
