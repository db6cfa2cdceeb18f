//! Reads a file of settings. One that is missing counts as empty.

use std::path::Path;
use std::{fs, io};

use super::config_error::ConfigError;
use crate::model::syntax::{self, Syntax, SyntaxNode};

pub(super) fn text(file: &Path) -> Result<String, ConfigError> {
    match fs::read(file) {
        Ok(bytes) => Ok(String::from_utf8_lossy(&bytes).into_owned()),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        Err(cause) => Err(ConfigError::Unreadable { path: file.to_owned(), cause }),
    }
}

pub(super) fn tree(file: &Path, syntax: Syntax) -> Result<SyntaxNode, ConfigError> {
    // The parser's own message may quote a token.
    let tree = syntax::parse(syntax, &text(file)?).ok();
    tree.filter(|tree| {
        tree.items().is_empty() && tree.text().is_none_or(|it| matches!(it, "" | "~"))
    })
    .ok_or_else(|| ConfigError::Malformed { path: file.to_owned() })
}

/// The entries of a map, or none if it is not set.
pub(super) fn entries<'a>(
    table: &'a SyntaxNode,
    key: &str,
    file: &Path,
) -> Result<&'a [(String, SyntaxNode)], ConfigError> {
    match table.get(key) {
        node if node.is_map() || node.is_null() => Ok(node.entries()),
        _ => Err(ConfigError::invalid(key, file, "a map")),
    }
}

/// A single value, if it is set.
pub(super) fn value<'a>(
    table: &'a SyntaxNode,
    key: &str,
    file: &Path,
) -> Result<Option<&'a str>, ConfigError> {
    match table.get(key) {
        SyntaxNode::Null => Ok(None),
        SyntaxNode::Text(text) => Ok(Some(text)),
        _ => Err(ConfigError::invalid(key, file, "a single value")),
    }
}
