//! One release on its way to a new patch of the team's own.

use std::sync::Arc;

use super::patch::{apply, make};
use crate::model::code::ProblemCode;
use crate::model::package_id::PackageId;
use crate::model::patch::{Patch, PatchOwner};
use crate::model::problem::Problem;
use crate::npm::UnpackedPackage;
use crate::project::EditCopy;
use crate::rules::patches::{PatchRules, skip_command};

pub struct PatchDraft {
    id: PackageId,
    /// The release with the app's patches, which is what the team's patch applies to.
    base: Arc<UnpackedPackage>,
    /// Names the release and those patches.
    origin: String,
    /// The team's patch so far.
    own: Option<Patch>,
}

impl PatchDraft {
    pub(super) fn new(
        id: &PackageId,
        mut base: Arc<UnpackedPackage>,
        rules: PatchRules,
    ) -> Result<Self, Problem> {
        let holder = rules.lock.libraries.iter().find(|(_, it)| it.packages.contains_key(id));
        let mut patches = match holder {
            Some((name, locked)) => rules.wanted_in(name, locked, id),
            None => rules.wanted(id, id, std::iter::empty()),
        }?;
        let own = patches.pop_if(|patch| patch.locked.from == PatchOwner::Own);
        let mut origin = format!("{id}\n");
        for patch in &patches {
            base = apply(&base, patch).map_err(|error| error.problem(id, patch))?.into();
            origin += &format!("{}\n", patch.locked.sha256);
        }
        Ok(Self { id: id.clone(), base, origin, own })
    }

    /// Writes the copy to edit. Gives the reason if the team's patch so far is not in it.
    pub fn write_to(&self, copy: &EditCopy) -> Result<Option<Problem>, Problem> {
        let current = self.current();
        copy.write(&current.as_ref().unwrap_or(&self.base).files, &self.origin)?;
        let hint = "the copy does not have it, and saving the copy replaces it";
        Ok(current.err().map(|problem| problem.hint(hint)))
    }

    /// The patch that gives the edited copy.
    pub fn text_from(&self, copy: &EditCopy) -> Result<Vec<u8>, Problem> {
        let diffs = make(&self.base.files, &copy.read(&self.base.files, &self.origin)?)?;
        self.with_notes("", diffs)
    }

    /// The patch so far, with the effect of `others` on top.
    pub fn text_with(&self, others: &[Patch]) -> Result<Vec<u8>, Problem> {
        let (id, mut package, mut notes) = (&self.id, self.current()?, String::new());
        for patch in others {
            let (file, hash) = (&patch.locked.file, &patch.locked.sha256);
            let misfit = |why| {
                Problem::refused(
                    ProblemCode::Patch,
                    format!("the patch {file} does not fit {id}: {why}"),
                )
                .hint(format!(
                    "make the change in the copy that `cargo vendored patch {id}` gives, and \
                         then say so with `{}`",
                    skip_command(id, [&**file])
                ))
            };
            package = apply(&package, patch).map_err(misfit)?.into();
            notes += &format!("Includes {}, with the SHA-256 {hash}\n", patch.locked);
        }
        self.with_notes(&notes, make(&self.base.files, &package.files)?)
    }

    fn current(&self) -> Result<Arc<UnpackedPackage>, Problem> {
        let Some(own) = &self.own else { return Ok(self.base.clone()) };
        Ok(apply(&self.base, own).map_err(|error| error.problem(&self.id, own))?.into())
    }

    /// What people wrote above the old patch stays.
    fn with_notes(&self, more: &str, diffs: Vec<u8>) -> Result<Vec<u8>, Problem> {
        let id = &self.id;
        if diffs.is_empty() {
            let hint = match &self.own {
                Some(own) => format!(
                    "to drop the patch, delete {} and run `cargo vendored regen`",
                    own.locked
                ),
                None => "edit a file of the copy first".into(),
            };
            let message = format!("there is no difference from {id} to make a patch of");
            return Err(Problem::refused(ProblemCode::Patch, message).hint(hint));
        }
        let notes = self.own.as_ref().map_or(&[][..], |own| own.notes_and_diffs().0);
        let text = [notes, more.as_bytes(), &diffs].concat();
        let patch = Patch::own(id, &text);
        apply(&self.base, &patch)
            .map_err(|error| error.problem(id, &patch).hint("undo that edit"))?;
        Ok(text)
    }
}
