//! Reads the team's own patches.

use super::files::ProjectFiles;
use crate::model::code::ProblemCode;
use crate::model::package_id::PackageId;
use crate::model::patch::{MAX_PATCH_BYTES, OwnPatches};
use crate::model::paths::{self, PATCHES};
use crate::model::problem::Problem;
use crate::model::wording::size;

/// Other files in the folder are passed over: a library called `patches` keeps its own there.
pub fn own_patches(files: &ProjectFiles) -> Result<OwnPatches, Problem> {
    let mut own = OwnPatches::default();
    for path in files.under(PATCHES)? {
        let Some((stem, extension)) = path[PATCHES.len() + 1..].rsplit_once('.') else { continue };
        if !matches!(&*extension.to_lowercase(), "patch" | "diff") {
            continue;
        }
        let id = PackageId::try_from(stem.to_owned()).ok().filter(|id| paths::patch(id) == path);
        let Some(id) = id else {
            own.misnamed.push(path);
            continue;
        };
        let unreadable = |why| Problem::unable(ProblemCode::Patch, format!("{path} {why}"));
        if files.size_of(&path) > Some(MAX_PATCH_BYTES) {
            return Err(unreadable(format!("is larger than {}", size(MAX_PATCH_BYTES)))
                .hint("make the patch again, without generated files"));
        }
        let saved = files.read_bytes(&path)?.ok_or_else(|| {
            unreadable("is a link to nothing".into()).hint("put the patch itself there")
        })?;
        own.insert(&id, &saved);
    }
    Ok(own)
}
