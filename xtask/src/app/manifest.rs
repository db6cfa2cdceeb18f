//! A `package.json`.

use std::path::Path;

use super::file::{self, FileError};
use super::spec::split_name;
use super::syntax::{Node, Syntax};

/// The sections that install a package, in the order in which they win over each other.
pub type Sections = [&'static str; 3];
pub const DEV_FIRST: Sections = ["devDependencies", "optionalDependencies", "dependencies"];
pub const DEV_LAST: Sections = ["optionalDependencies", "dependencies", "devDependencies"];

#[derive(Debug, Default)]
pub struct Manifest(Node);

impl Manifest {
    /// The manifest in `folder`, if it has one.
    pub fn read(folder: &Path) -> Result<Option<Manifest>, FileError> {
        let Some(text) = file::read(&folder.join("package.json"))? else { return Ok(None) };
        match Node::parse(Syntax::Json, &text)? {
            node @ Node::Map(_) => Ok(Some(Manifest(node))),
            _ => Err(FileError::Malformed("it is not an object".into())),
        }
    }

    pub fn tree(&self) -> &Node {
        &self.0
    }

    pub fn get(&self, key: &str) -> &Node {
        self.0.get(key)
    }

    /// The spec with which the manifest asks for `name`.
    pub fn declared(&self, name: &str, sections: Sections) -> Option<&str> {
        sections.iter().find_map(|section| self.get(section).get(name).text())
    }

    pub fn peer(&self, name: &str) -> Option<&str> {
        self.get("peerDependencies").get(name).text()
    }

    /// Every name and spec that the manifest installs.
    pub fn dependencies(&self) -> impl Iterator<Item = (&str, &str)> {
        DEV_LAST.iter().flat_map(|section| self.get(section).pairs())
    }

    /// The name and version of the package manager that the project has chosen.
    pub fn package_manager(&self) -> Option<(&str, Option<&str>)> {
        self.get("packageManager").text().map(split_name).or_else(|| {
            let engine = self.get("devEngines").get("packageManager");
            Some((engine.get("name").text()?, engine.get("version").text()))
        })
    }
}
