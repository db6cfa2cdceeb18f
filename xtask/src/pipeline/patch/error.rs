//! Why a patch is not applied.

use crate::model::code::ProblemCode;
use crate::model::package_id::PackageId;
use crate::model::patch::{Patch, PatchOwner};
use crate::model::problem::Problem;
use crate::rules::patches::skip_command;

/// The text follows the patch's name. Paths from the patch are shown escaped.
#[derive(Debug, thiserror::Error)]
pub enum PatchError {
    #[error("it is not a unified diff in UTF-8: {0}")]
    Malformed(String),
    #[error("the path {0:?} leads outside the package")]
    Escapes(String),
    #[error("it makes {0:?} a link")]
    Link(String),
    #[error("it does not hold the new bytes of the binary file {0:?}")]
    NoBytes(String),
    #[error("the package has no file {0:?}")]
    Missing(String),
    #[error("the package has {0:?} already")]
    Exists(String),
    #[error("the hunk for line {line} of {path:?} {why}")]
    Hunk { path: String, line: usize, why: &'static str },
    #[error("{0}")]
    Refused(String),
}

impl PatchError {
    pub fn problem(&self, id: &PackageId, patch: &Patch) -> Problem {
        let hint = match patch.locked.from {
            PatchOwner::App => format!(
                "make it again in the app; or, if plugins can do without it, run `{}`",
                skip_command(id, [&*patch.locked.file])
            ),
            PatchOwner::Own => format!(
                "make it again from the copy that `cargo vendored patch {id}` gives, or delete it"
            ),
        };
        let message = format!("the patch {} does not apply to {id}: {self}", patch.locked.file);
        Problem::refused(ProblemCode::Patch, message).hint(hint)
    }
}
