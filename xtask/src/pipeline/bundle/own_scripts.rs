//! The scripts in a library's own folder: `entry.js`, `build.js`, and what they import.

use std::collections::BTreeMap;

use super::esbuild::can_be_imported;
use crate::model::code::ProblemCode;
use crate::model::integrity::sha256;
use crate::model::paths;
use crate::model::problem::Problem;
use crate::project::ProjectFiles;

/// Stands in for the library's main specifier.
pub const ENTRY: &str = "entry.js";
/// Runs in the sandbox, and generates files for the entry.
pub const BUILD: &str = "build.js";

/// Clean text, by path from the library's folder. Empty without an entry file.
pub struct OwnScripts(pub BTreeMap<String, String>);

impl OwnScripts {
    pub fn read(files: &ProjectFiles, library: &str) -> Result<Self, Problem> {
        let folder = paths::folder(library);
        let mut scripts = BTreeMap::new();
        for path in files.under(&folder)? {
            let name = &path[folder.len() + 1..];
            if name.contains('.')
                && can_be_imported(name)
                && name != paths::SUITE
                && !name.ends_with("package.json")
            {
                scripts.extend(files.read(&path)?.map(|text| (name.to_owned(), text)));
            }
        }
        if scripts.contains_key(ENTRY) {
            return Ok(Self(scripts));
        }
        if scripts.contains_key(BUILD) {
            let message = format!("{folder}/{BUILD} has no {ENTRY} to use what it generates");
            return Err(Problem::refused(ProblemCode::Entry, message)
                .hint("add the entry file, or delete the build step"));
        }
        Ok(Self(BTreeMap::new()))
    }

    /// The hashes of the entry, the build step, and any other file that was `taken_in`.
    pub fn hashes(&self, taken_in: impl Fn(&str) -> bool) -> BTreeMap<String, String> {
        let scripts = self
            .0
            .iter()
            .filter(|(name, _)| [ENTRY, BUILD].contains(&name.as_str()) || taken_in(name));
        scripts.map(|(name, text)| (name.clone(), sha256(text))).collect()
    }
}
