//! Applies a patch to the files of a package.

use std::collections::BTreeMap;

use diffy::binary::BinaryPatch;
use diffy::patch_set::{FileMode, FileOperation, FilePatch, PatchKind};

use super::error::PatchError;
use super::parse::parse;
use super::{hunks, package_json};
use crate::model::patch::{Patch, PatchDialect};
use crate::npm::{PackageFile, UnpackedPackage, path_in_package, refuse_collisions};

/// The patched package. A patch applies whole or not at all.
pub fn apply(package: &UnpackedPackage, patch: &Patch) -> Result<UnpackedPackage, PatchError> {
    let mut files = package.files.clone();
    for file in parse(patch.notes_and_diffs().1)? {
        change(&mut files, &file, &patch.dialect)?;
    }
    refuse_collisions(&files).map_err(|error| PatchError::Refused(error.to_string()))?;
    let package_json = package_json::patched(package, &files, patch.locked.from)?;
    Ok(UnpackedPackage { package_json, files })
}

fn change(
    files: &mut BTreeMap<String, PackageFile>,
    file: &FilePatch<[u8]>,
    dialect: &PatchDialect,
) -> Result<(), PatchError> {
    let bare = |path: &[u8]| inside_package(path, dialect);
    let path =
        |path: &[u8]| bare(path.strip_prefix(b"a/").or(path.strip_prefix(b"b/")).unwrap_or(path));
    let hunks = file.patch().as_text().map_or(&[][..], |patch| patch.hunks());
    let (from, to) = match file.operation() {
        FileOperation::Create(to) => (None, Some(path(to)?)),
        FileOperation::Delete(from) => (Some(path(from)?), None),
        FileOperation::Rename { from, to } | FileOperation::Copy { from, to } => {
            (Some(bare(from)?), Some(bare(to)?))
        }
        FileOperation::Modify { original, modified } => {
            let to = path(original).and(path(modified))?;
            // `diff -N` shows a new file as one that was empty.
            let is_new =
                matches!(hunks, [it] if it.old_range().end() == 0) && !files.contains_key(&to);
            ((!is_new).then(|| to.clone()), Some(to))
        }
    };
    let name = to.as_ref().or(from.as_ref()).expect("each operation has a path").clone();
    if matches!(file.new_mode(), Some(FileMode::Symlink | FileMode::Gitlink)) {
        return Err(PatchError::Link(name));
    }
    if to.is_some() && to != from && files.contains_key(&name) {
        return Err(PatchError::Exists(name));
    }
    let old = match from {
        None => Ok(PackageFile { bytes: Vec::new(), executable: false }),
        Some(from) if file.operation().is_copy() => files.get(&from).cloned().ok_or(from),
        Some(from) => files.remove(&from).ok_or(from),
    };
    let old = old.map_err(PatchError::Missing)?;
    // Most tools leave a deleted file's lines out of the patch, or do not look at them.
    if to.is_none() && (hunks.is_empty() || *dialect != PatchDialect::Exact) {
        return Ok(());
    }
    let bytes = match file.patch() {
        PatchKind::Text(_) => hunks::apply(&name, &old.bytes, hunks, dialect)?,
        PatchKind::Binary(BinaryPatch::Marker) => return Err(PatchError::NoBytes(name)),
        PatchKind::Binary(patch) => {
            patch.apply(&old.bytes).map_err(|error| PatchError::Malformed(error.to_string()))?
        }
    };
    if to.is_some() {
        let executable = file.new_mode().map_or(old.executable, |it| *it == FileMode::Executable);
        files.insert(name, PackageFile { bytes, executable });
    } else if !bytes.is_empty() {
        return Err(PatchError::Hunk { path: name, line: 1, why: "is not the whole file" });
    }
    Ok(())
}

/// The path from the package's root.
fn inside_package(path: &[u8], dialect: &PatchDialect) -> Result<String, PatchError> {
    let path = String::from_utf8_lossy(path);
    let inside = match dialect {
        PatchDialect::PatchPackage { folder } => path.strip_prefix(folder),
        _ => Some(&*path),
    };
    inside.and_then(path_in_package).ok_or_else(|| PatchError::Escapes(path.to_string()))
}
