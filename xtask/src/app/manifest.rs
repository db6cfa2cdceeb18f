//! A `package.json` of the app or its workspace.

use std::path::Path;

use super::file::{self, FileError};
use crate::model::spec::split_name;
use crate::model::syntax::{self, Syntax, SyntaxNode};

/// The sections that install a package, in the order in which they win over each other.
pub type Sections = [&'static str; 3];
pub const DEV_FIRST: Sections = ["devDependencies", "optionalDependencies", "dependencies"];
pub const DEV_LAST: Sections = ["optionalDependencies", "dependencies", "devDependencies"];

#[derive(Debug, Default)]
pub struct AppManifest(SyntaxNode);

impl AppManifest {
    /// The manifest in `folder`, if it has one.
    pub fn read(folder: &Path) -> Result<Option<AppManifest>, FileError> {
        let Some(text) = file::read(&folder.join("package.json"))? else { return Ok(None) };
        match syntax::parse(Syntax::Json, &text)? {
            node @ SyntaxNode::Map(_) => Ok(Some(AppManifest(node))),
            _ => Err(FileError::Malformed("it is not an object".into())),
        }
    }

    /// A manifest that says only which package it is.
    pub fn named(name: &str, version: &str) -> AppManifest {
        let fields = [("name", name), ("version", version)];
        AppManifest(SyntaxNode::Map(
            fields.map(|(key, it)| (key.into(), SyntaxNode::Text(it.into()))).into(),
        ))
    }

    pub fn tree(&self) -> &SyntaxNode {
        &self.0
    }

    pub fn get(&self, key: &str) -> &SyntaxNode {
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
            let engine = match self.get("devEngines").get("packageManager") {
                SyntaxNode::List(engines) if engines.len() == 1 => &engines[0],
                engine => engine,
            };
            Some((engine.get("name").text()?, engine.get("version").text()))
        })
    }
}
