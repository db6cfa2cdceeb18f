//! The patched copies in an install. One release can be installed both with and without a patch.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::app::inputs::relative;
use crate::model::code::ProblemCode;
use crate::model::package_id::PackageId;
use crate::model::patch::{MAX_PATCH_BYTES, Patch, PatchDialect, PatchOwner};
use crate::model::problem::{Problem, ProblemCause};
use crate::model::wording::size;

/// Who requires a package, and under which name.
#[derive(Clone, Copy)]
pub struct Importer<'a> {
    /// `None` for the app, or a plugin in its place.
    pub package: Option<&'a PackageId>,
    pub alias: &'a str,
}

/// A release, as the app has it somewhere.
#[derive(Debug)]
pub struct PatchedCopy {
    pub release: PackageId,
    /// In the order in which they are applied.
    pub patches: Vec<Patch>,
    pub(super) users: CopyUsers,
}

/// Who loads a copy, if they ask for its release. The narrowest comes first.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum CopyUsers {
    App,
    /// The packages of these names.
    Packages(BTreeSet<String>),
    /// Whoever requires it under this name.
    Alias(String),
    Everyone,
}

#[derive(Debug, Default)]
pub(super) struct PatchedCopies {
    copies: Vec<PatchedCopy>,
    /// Why the patches of a package are unknown. Without a name, those of every package are.
    unknown: Vec<(Option<String>, Problem)>,
}

impl PatchedCopies {
    pub fn add(&mut self, release: PackageId, users: CopyUsers, read: Result<Vec<Patch>, Problem>) {
        match read {
            Ok(patches) if patches.is_empty() => {}
            Ok(patches) => self.copies.push(PatchedCopy { release, patches, users }),
            Err(problem) => self.fail(Some(&release.name), problem),
        }
    }

    pub fn fail(&mut self, name: Option<&str>, problem: Problem) {
        self.unknown.push((name.map(Into::into), problem));
    }

    pub fn of(&self, name: &str) -> Result<Vec<&PatchedCopy>, Problem> {
        match self.unknown.iter().find(|(it, _)| it.as_ref().is_none_or(|it| it == name)) {
            Some((_, problem)) => Err(problem.clone()),
            None => Ok(self.copies.iter().filter(|copy| copy.release.name == name).collect()),
        }
    }

    /// Never empty: an unpatched copy is an empty list of patches.
    pub fn loaded_by(&self, id: &PackageId, by: Importer, has_importer: bool) -> Vec<&[Patch]> {
        let copies = Vec::from_iter(self.copies.iter().filter(|copy| copy.release == *id));
        let own = copies.iter().filter(|copy| copy.users.include(by)).min_by_key(|it| &it.users);
        match own {
            Some(copy) => vec![&copy.patches],
            None if has_importer || copies.is_empty() => vec![&[]],
            None => copies.iter().map(|copy| &*copy.patches).collect(),
        }
    }
}

impl CopyUsers {
    fn include(&self, importer: Importer) -> bool {
        match self {
            Self::App => importer.package.is_none(),
            Self::Packages(names) => importer.package.is_some_and(|it| names.contains(&it.name)),
            Self::Alias(alias) => importer.alias == alias,
            Self::Everyone => true,
        }
    }
}

/// Reads the patch at `path`. `root` is the folder of the app's lockfile.
pub(super) fn read_patch(
    root: &Path,
    path: &Path,
    dialect: PatchDialect,
) -> Result<Patch, Problem> {
    let file = shown(root, path);
    let unreadable = |why: String| {
        let hint = "restore that file, or take the patch out of the app and install again";
        unknown(format!("{file} cannot be read: {why}")).hint(hint)
    };
    let found = fs::metadata(path).map_err(|error| unreadable(error.to_string()))?;
    if !found.is_file() || found.len() > MAX_PATCH_BYTES {
        return Err(unreadable(format!("it is not a file of up to {}", size(MAX_PATCH_BYTES))));
    }
    let saved = fs::read(path).map_err(|error| unreadable(error.to_string()))?;
    Ok(Patch::new(PatchOwner::App, file, &saved, dialect))
}

/// The problem of patches that cannot be found out.
pub(super) fn unknown(why: impl Display) -> ProblemCause {
    Problem::unable(ProblemCode::Patch, format!("could not check the app's patches: {why}"))
}

/// `path` from `root`, the same on every machine.
pub(super) fn shown(root: &Path, path: &Path) -> String {
    let path = without_dots(path);
    let (up, shared) =
        root.ancestors().enumerate().find(|(_, it)| path.starts_with(it)).unwrap_or((0, root));
    "../".repeat(up) + &relative(&path, shared)
}

pub(super) fn without_dots(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |mut plain, part| {
        match part {
            Component::ParentDir => drop(plain.pop()),
            part => plain.push(part),
        }
        plain
    })
}
