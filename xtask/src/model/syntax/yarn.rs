//! The lockfile syntax of yarn 1, as a [`SyntaxNode`]: `key value` lines under indented `key:`
//! lines.

use super::node::SyntaxNode;

/// An entry, its `dependencies`, and one dependency.
const MAX_DEPTH: usize = 3;

pub fn parse(text: &str) -> Result<SyntaxNode, String> {
    let mut root = Vec::new();
    for (index, line) in text.lines().enumerate() {
        let content = line.trim();
        if content.is_empty() || content.starts_with('#') {
            continue;
        }
        let unexpected = || format!("unexpected text at line {}", index + 1);
        let depth = (line.len() - line.trim_start().len()) / 2;
        let entry = match content.strip_suffix(':') {
            Some(keys) if depth < MAX_DEPTH => (keys.replace('"', ""), SyntaxNode::Map(Vec::new())),
            _ => field(content).filter(|_| depth > 0).ok_or_else(unexpected)?,
        };
        let mut entries = &mut root;
        for _ in 0..depth {
            match entries.last_mut() {
                Some((_, SyntaxNode::Map(inner))) => entries = inner,
                _ => return Err(unexpected()),
            }
        }
        entries.push(entry);
    }
    Ok(SyntaxNode::Map(root))
}

fn field(line: &str) -> Option<(String, SyntaxNode)> {
    let (key, value) = line.split_once(' ')?;
    Some((unquote(key)?, SyntaxNode::Text(unquote(value.trim_start())?)))
}

fn unquote(word: &str) -> Option<String> {
    if word.starts_with('"') { serde_json::from_str(word).ok() } else { Some(word.into()) }
}
