//! Reads a setting, and refuses a value whose meaning is not known.

use std::path::Path;

use crate::app::file::{self, FileError};
use crate::app::unresolved::UnresolvedReason;
use crate::model::syntax::{self, Syntax, SyntaxNode};
use crate::npm::ini;

pub const NPMRC: &str = ".npmrc";

/// A settings file, which counts as empty if there is none.
pub fn read(folder: &Path, name: &str, syntax: Syntax) -> Result<SyntaxNode, UnresolvedReason> {
    let parse = |text: String| Ok(syntax::parse(syntax, &text)?);
    let tree = file::read(&folder.join(name)).and_then(|text| text.map(parse).transpose());
    tree.map(Option::unwrap_or_default).map_err(UnresolvedReason::in_file(name))
}

/// The `.npmrc` in `folder`, in which a repeated `key[]` is a list.
pub fn read_npmrc(folder: &Path) -> Result<SyntaxNode, UnresolvedReason> {
    let text = file::read(&folder.join(NPMRC)).map_err(UnresolvedReason::in_file(NPMRC))?;
    let node = |value: String| match value.contains('\n') {
        true => SyntaxNode::List(value.lines().map(|it| SyntaxNode::Text(it.into())).collect()),
        false => SyntaxNode::Text(value),
    };
    let entries = ini::parse(&text.unwrap_or_default()).into_iter();
    Ok(SyntaxNode::Map(entries.map(|(key, value)| (key, node(value))).collect()))
}

/// The value of `key`, which must be one of `known` if it is set.
pub fn one_of<'a>(
    table: &'a SyntaxNode,
    key: &str,
    known: &[&str],
) -> Result<Option<&'a str>, FileError> {
    match table.get(key) {
        SyntaxNode::Null => Ok(None),
        SyntaxNode::Text(text) if known.contains(&text.as_str()) => Ok(Some(text)),
        _ => Err(FileError::UnknownSetting(key.into())),
    }
}

pub fn flag(table: &SyntaxNode, key: &str) -> Result<Option<bool>, FileError> {
    Ok(one_of(table, key, &["true", "false"])?.map(|value| value == "true"))
}

/// The value of `key`, which must be a pattern or a list of them if it is set.
pub fn patterns(table: &SyntaxNode, key: &str) -> Result<Option<Vec<String>>, FileError> {
    let node = table.get(key);
    let texts: Vec<String> = node.texts().map(Into::into).collect();
    if node.is_map() || texts.len() < node.items().len() || texts.iter().any(|it| it.contains("${"))
    {
        return Err(FileError::UnknownSetting(key.into()));
    }
    Ok((!node.is_null()).then_some(texts))
}

/// Refuses a map that has a key outside `known`.
pub fn only_keys(table: &SyntaxNode, name: &str, known: &[&str]) -> Result<(), FileError> {
    match table.entries().iter().find(|(key, _)| !known.contains(&key.as_str())) {
        Some((key, _)) => Err(FileError::UnknownSetting(format!("{name}.{key}"))),
        None => Ok(()),
    }
}
