//! Where a workflow installs this tool from.

use std::path::Path;
use std::{env, fs};

use url::Url;

use crate::model::code::ProblemCode;
use crate::model::problem::Problem;

const NAME_IT: &str = "name the tool's repository and commit: `cargo vendored init --ci --source \
    URL --rev COMMIT`, with an https:// or ssh:// URL and the commit's full hash";

/// One commit of one git repository. It holds no credential, and nothing that GitHub would expand.
pub struct ToolSource {
    pub(super) url: Url,
    pub(super) commit: String,
}

impl ToolSource {
    /// Errors do not quote `url`, which may hold a token.
    pub fn new(url: &str, commit: &str) -> Result<Self, Problem> {
        let invalid = |message| Problem::unable(ProblemCode::Usage, message).hint(NAME_IT);
        let url = Url::parse(url).ok().and_then(without_credentials);
        let url = url.ok_or_else(|| invalid("the tool's source is not the URL of a repository"))?;
        // A branch or a tag can move, and a short hash can be the name of either.
        if !matches!(commit.len(), 40 | 64) || !commit.bytes().all(|it| it.is_ascii_hexdigit()) {
            return Err(invalid("the tool's revision is not the full hash of a commit"));
        }
        Ok(Self { url, commit: commit.to_owned() })
    }

    /// What `cargo install --git` recorded of the running binary.
    pub fn of_this_binary() -> Result<Self, Problem> {
        let recorded = env::current_exe().ok().and_then(|binary| recorded_source(&binary));
        match recorded.as_ref().and_then(|source| source.rsplit_once('#')) {
            Some((url, commit)) => Self::new(url, commit),
            None => {
                let message = "the workflow must install this tool, and this binary was not \
                    installed from a git repository";
                Err(Problem::unable(ProblemCode::Usage, message).hint(NAME_IT))
            }
        }
    }

    /// Whether only this machine can reach it.
    pub fn is_local(&self) -> bool {
        self.url.scheme() == "file"
    }
}

/// `URL#COMMIT`. Cargo lists each package of `ROOT/bin` in `ROOT/.crates.toml`, under the key
/// `NAME VERSION (git+URL#COMMIT)`.
fn recorded_source(binary: &Path) -> Option<String> {
    let binary = binary.canonicalize().ok()?;
    let root = binary.parent().filter(|folder| folder.ends_with("bin"))?.parent()?;
    let list: toml::Table = fs::read_to_string(root.join(".crates.toml")).ok()?.parse().ok()?;
    let ours = concat!(env!("CARGO_PKG_NAME"), " ", env!("CARGO_PKG_VERSION"), " (git+");
    let mut packages = list.get("v1")?.as_table()?.keys();
    packages.find_map(|key| Some(key.strip_prefix(ours)?.strip_suffix(')')?.to_owned()))
}

fn without_credentials(mut url: Url) -> Option<Url> {
    if !matches!(url.scheme(), "https" | "http" | "ssh" | "git" | "file") {
        return None;
    }
    // These fail only for a URL that can have no user.
    let _ = url.set_password(None);
    // Over SSH the user is an account, such as `git`. Elsewhere it is often the token.
    if url.scheme() != "ssh" {
        let _ = url.set_username("");
    }
    url.set_query(None);
    url.set_fragment(None);
    (!url.as_str().contains("${{")).then_some(url)
}
