//! The GitHub Actions workflow that `init --ci` writes.

mod source;

use std::fs;
use std::path::{Path, PathBuf};

pub use source::ToolSource;

use super::files::ProjectFiles;
use crate::model::code::ProblemCode;
use crate::model::problem::Problem;
use crate::model::text;

const PATH: &str = ".github/workflows/vendored.yml";
const WORKFLOW: &str = include_str!("workflow.yml");
const GATE: &str = include_str!("gate.yml");
const INSTALL: &str = include_str!("install.yml");
/// A job each, so that a pull request shows which one failed.
const GATES: [&str; 3] = ["guardrail", "check", "audit"];

/// A workflow that is ready to be written.
pub struct Workflow {
    /// In the root of the repository, the only place where GitHub looks.
    pub path: PathBuf,
    text: String,
}

impl Workflow {
    /// The workflow of the project at `root`. It fails if another file is in its place, and writes
    /// nothing, so a command can ask before it changes anything.
    pub fn plan(root: &Path, source: &ToolSource) -> Result<Self, Problem> {
        let checkout = root.ancestors().find(|each| each.join(".git").exists()).unwrap_or(root);
        let folder = root.strip_prefix(checkout).unwrap_or(root).iter();
        let folder: Vec<_> =
            [".".into()].into_iter().chain(folder.map(|f| f.to_string_lossy())).collect();
        let workflow = Self { path: checkout.join(PATH), text: render(&folder.join("/"), source) };
        match (ProjectFiles { root: checkout.into() }).read(PATH)? {
            Some(found) if found != workflow.text => {
                Err(Problem::refused(ProblemCode::Exists, format!("{PATH} already exists"))
                    .hint("move it away to get a new one, or leave out `--ci`"))
            }
            _ => Ok(workflow),
        }
    }

    /// Writes the file, and its folders.
    pub fn write(&self) -> Result<(), Problem> {
        let folders = self.path.parent().map_or(Ok(()), fs::create_dir_all);
        folders
            .and_then(|()| fs::write(&self.path, &self.text))
            .map_err(|error| Problem::io("write", &self.path, error))
    }
}

fn render(folder: &str, source: &ToolSource) -> String {
    let gates = GATES.map(|gate| GATE.replace("<gate>", gate)).join("\n");
    let text = WORKFLOW
        .replace("<gates>", gates.trim())
        .replace("<install>", INSTALL.trim())
        .replace("<commit>", &source.commit)
        .replace("<rust>", concat!(env!("CARGO_PKG_RUST_VERSION"), ".0"))
        // A JSON string is a YAML string.
        .replace("<source>", &serde_json::Value::from(source.url.as_str()).to_string())
        .replace("<folder>", &serde_json::Value::from(folder).to_string());
    text::clean(&text)
}
