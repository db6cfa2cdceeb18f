//! The last document of a YAML stream, as a [`SyntaxNode`].

use std::collections::{HashMap, HashSet};

use saphyr_parser::{Event, Parser, ScalarStyle};

use super::node::SyntaxNode;

const MAX_DEPTH: usize = 64;

/// Settings share values through anchors. This bounds all the copies that a file makes so.
const MAX_COPIED_BYTES: usize = 8 << 20;

/// A collection that has not ended yet.
#[derive(Default)]
struct OpenCollection {
    node: SyntaxNode,
    /// The key that waits for its value.
    key: Option<String>,
    anchor: usize,
    /// The entries that `<<` brings in.
    inherited: Vec<(String, SyntaxNode)>,
}

pub fn parse(text: &str) -> Result<SyntaxNode, String> {
    let mut document = SyntaxNode::Null;
    let mut open: Vec<OpenCollection> = Vec::new();
    let mut anchors = HashMap::new();
    let mut allowance = MAX_COPIED_BYTES;
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| error.to_string())?;
        let at_line = |problem: &str| format!("{problem} at line {}", span.start.line());
        let mut copy = |node: &SyntaxNode| {
            let size = size_of_tree(node, MAX_DEPTH);
            allowance = (size.and_then(|size| allowance.checked_sub(size)))
                .ok_or_else(|| at_line("anchors repeat too much"))?;
            Ok::<_, String>(node.clone())
        };
        let is_value = open.last().is_some_and(|parent| parent.key.is_some());
        let (node, anchor) = match event {
            Event::MappingStart(..) | Event::SequenceStart(..) if open.len() == MAX_DEPTH => {
                return Err(at_line("nesting is too deep"));
            }
            Event::MappingStart(anchor, _) => {
                open.push(OpenCollection::new(SyntaxNode::Map(Vec::new()), anchor));
                continue;
            }
            Event::SequenceStart(anchor, _) => {
                open.push(OpenCollection::new(SyntaxNode::List(Vec::new()), anchor));
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => open.pop().unwrap_or_default().close(),
            Event::Scalar(text, ScalarStyle::Plain, anchor, _)
                if is_value && matches!(&*text, "" | "~" | "null") =>
            {
                (SyntaxNode::Null, anchor)
            }
            // A copy, because the parser leaves much spare room in each text.
            Event::Scalar(text, _, anchor, _) => (SyntaxNode::Text(text.as_ref().into()), anchor),
            Event::Alias(anchor) => (copy(anchors.get(&anchor).unwrap_or(&SyntaxNode::Null))?, 0),
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, copy(&node)?);
        }
        match open.last_mut() {
            Some(parent) => parent.add(node).map_err(at_line)?,
            None => document = node,
        }
    }
    Ok(document)
}

impl OpenCollection {
    fn new(node: SyntaxNode, anchor: usize) -> Self {
        Self { node, anchor, ..Self::default() }
    }

    fn add(&mut self, node: SyntaxNode) -> Result<(), &'static str> {
        match (&mut self.node, self.key.take(), node) {
            (SyntaxNode::List(items), _, node) => items.push(node),
            (_, Some(key), node) if key == "<<" => {
                let maps = std::iter::once(&node).chain(node.items());
                self.inherited.extend(maps.flat_map(SyntaxNode::entries).cloned());
            }
            (SyntaxNode::Map(entries), Some(key), node) => entries.push((key, node)),
            (_, _, SyntaxNode::Text(key)) => self.key = Some(key),
            _ => return Err("a key is not text"),
        }
        Ok(())
    }

    fn close(mut self) -> (SyntaxNode, usize) {
        if let (SyntaxNode::Map(entries), false) = (&mut self.node, self.inherited.is_empty()) {
            let mut keys: HashSet<String> = entries.iter().map(|(key, _)| key.clone()).collect();
            entries.extend(self.inherited.into_iter().filter(|(key, _)| keys.insert(key.clone())));
        }
        (self.node, self.anchor)
    }
}

/// The bytes that a copy takes, or `None` if it is nested more than `depth` deep.
fn size_of_tree(node: &SyntaxNode, depth: usize) -> Option<usize> {
    let depth = depth.checked_sub(1)?;
    let items = node.items().iter().map(|item| size_of_tree(item, depth));
    let entries = node.entries().iter().map(|(key, it)| Some(key.len() + size_of_tree(it, depth)?));
    let below: Option<usize> = items.chain(entries).sum();
    Some(size_of::<SyntaxNode>() + node.text().map_or(0, str::len) + below?)
}
