//! Whether an install runs the project's own scripts.

use super::values::{self, read_npmrc};
use crate::app::discover::LockfileLocation;
use crate::app::file;
use crate::app::manager::PackageManager;
use crate::app::unresolved::UnresolvedReason;
use crate::model::syntax::{Syntax, SyntaxNode};
use crate::npm::{PNPM_WORKSPACE, ini};

/// Not for yarn 2 and later, which always run a workspace's scripts.
pub fn ignores_scripts(found: &LockfileLocation) -> Result<bool, UnresolvedReason> {
    let read = |name, syntax| values::read(&found.root, name, syntax);
    let own = match found.manager {
        PackageManager::Npm => SyntaxNode::Null,
        PackageManager::Pnpm => read(PNPM_WORKSPACE, Syntax::Yaml)?.take("ignoreScripts"),
        PackageManager::Yarn => in_yarnrc(found)?,
        PackageManager::Bun => {
            read("bunfig.toml", Syntax::Toml)?.take("install").take("ignoreScripts")
        }
    };
    let reads_npmrc = found.manager != PackageManager::Pnpm || found.is_at_least(11) != Some(true);
    Ok(match own.is_null() && reads_npmrc {
        true => read_npmrc(&found.root)?.get("ignore-scripts").is_true(),
        false => own.is_true(),
    })
}

/// A `.yarnrc` gives it as a setting, or as a flag of every command or of `install`.
fn in_yarnrc(found: &LockfileLocation) -> Result<SyntaxNode, UnresolvedReason> {
    let text =
        file::read(&found.root.join(".yarnrc")).map_err(UnresolvedReason::in_file(".yarnrc"))?;
    let mut pairs = ini::parse_yarnrc(&text.unwrap_or_default()).into_iter();
    let keys = ["ignore-scripts", "--ignore-scripts", "--install.ignore-scripts"];
    let value = pairs.rfind(|(key, _)| keys.contains(&key.as_str()));
    Ok(value.map_or(SyntaxNode::Null, |(_, value)| SyntaxNode::Text(value)))
}
