//! The last document of a YAML stream, as a [`SyntaxNode`].

use std::collections::HashMap;

use saphyr_parser::{Event, Parser};

use super::node::SyntaxNode;

const MAX_DEPTH: usize = 64;

/// Catalogs share version ranges through anchors. Longer texts and whole collections are not
/// copied, which keeps memory in proportion to the file.
const MAX_ANCHORED_BYTES: usize = 256;

/// A collection that has not ended yet, with the key that waits for its value.
type OpenCollection = (SyntaxNode, Option<String>);

pub fn parse(text: &str) -> Result<SyntaxNode, String> {
    let mut document = SyntaxNode::Null;
    let mut open: Vec<OpenCollection> = Vec::new();
    let mut anchors = HashMap::new();
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| error.to_string())?;
        let at_line = |problem: &str| format!("{problem} at line {}", span.start.line());
        let node = match event {
            Event::MappingStart(..) | Event::SequenceStart(..) if open.len() == MAX_DEPTH => {
                return Err(at_line("nesting is too deep"));
            }
            Event::MappingStart(..) => {
                open.push((SyntaxNode::Map(Vec::new()), None));
                continue;
            }
            Event::SequenceStart(..) => {
                open.push((SyntaxNode::List(Vec::new()), None));
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => open.pop().unwrap_or_default().0,

            Event::Scalar(text, _, anchor, _) => {
                if anchor != 0 && text.len() <= MAX_ANCHORED_BYTES {
                    anchors.insert(anchor, text.to_string());
                }
                // A copy, because the parser leaves much spare room in each text.
                SyntaxNode::Text(text.as_ref().into())
            }
            Event::Alias(anchor) => {
                anchors.get(&anchor).cloned().map_or(SyntaxNode::Null, SyntaxNode::Text)
            }
            _ => continue,
        };
        match (open.last_mut(), node) {
            (Some((SyntaxNode::List(items), _)), node) => items.push(node),
            (Some((SyntaxNode::Map(entries), waiting)), node) => match (waiting.take(), node) {
                (Some(key), node) => entries.push((key, node)),
                (None, SyntaxNode::Text(key)) => *waiting = Some(key),
                (None, _) => return Err(at_line("a key is not text")),
            },
            (_, node) => document = node,
        }
    }
    Ok(document)
}
