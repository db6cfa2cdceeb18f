//! A value in a file, whatever its syntax.

use std::collections::HashMap;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

/// A value in a file. Numbers and booleans are text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum SyntaxNode {
    #[default]
    Null,
    Text(String),
    List(Vec<SyntaxNode>),
    Map(Vec<(String, SyntaxNode)>),
}

impl SyntaxNode {
    /// The value of `key`, or null. Of repeated keys the last counts, as in JavaScript.
    pub fn get(&self, key: &str) -> &SyntaxNode {
        self.entries()
            .iter()
            .rfind(|(name, _)| name == key)
            .map_or(&SyntaxNode::Null, |(_, node)| node)
    }

    /// Like [`SyntaxNode::get`], but keeps the value and drops the rest.
    pub fn take(self, key: &str) -> SyntaxNode {
        let SyntaxNode::Map(entries) = self else { return SyntaxNode::Null };
        entries
            .into_iter()
            .rfind(|(name, _)| name == key)
            .map_or(SyntaxNode::Null, |(_, node)| node)
    }

    /// Adds what `other` has and this lacks, at any depth.
    pub fn fill_from(&mut self, other: SyntaxNode) {
        match (self, other) {
            (this @ SyntaxNode::Null, other) => *this = other,
            (SyntaxNode::Map(entries), SyntaxNode::Map(others)) => {
                let places: HashMap<String, usize> =
                    entries.iter().enumerate().map(|(at, (key, _))| (key.clone(), at)).collect();
                for (key, other) in others {
                    match places.get(&key) {
                        Some(&at) => entries[at].1.fill_from(other),
                        None => entries.push((key, other)),
                    }
                }
            }
            _ => {}
        }
    }

    pub fn is_map(&self) -> bool {
        matches!(self, SyntaxNode::Map(_))
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            SyntaxNode::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, SyntaxNode::Null)
    }

    pub fn is_true(&self) -> bool {
        self.text() == Some("true")
    }

    pub fn entries(&self) -> &[(String, SyntaxNode)] {
        match self {
            SyntaxNode::Map(entries) => entries,
            _ => &[],
        }
    }

    pub fn items(&self) -> &[SyntaxNode] {
        match self {
            SyntaxNode::List(items) => items,
            _ => &[],
        }
    }

    /// The entries of a map whose values are text.
    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.entries().iter().filter_map(|(key, node)| Some((key.as_str(), node.text()?)))
    }

    /// The texts of a list, or a lone text.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.text().into_iter().chain(self.items().iter().filter_map(SyntaxNode::text))
    }
}

impl<'de> Deserialize<'de> for SyntaxNode {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<SyntaxNode, D::Error> {
        deserializer.deserialize_any(NodeVisitor)
    }
}

struct NodeVisitor;

macro_rules! visit_as_text {
    ($($method:ident: $scalar:ty),*) => {$(
        fn $method<E>(self, value: $scalar) -> Result<SyntaxNode, E> {
            Ok(SyntaxNode::Text(value.to_string()))
        }
    )*};
}

impl<'de> Visitor<'de> for NodeVisitor {
    type Value = SyntaxNode;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    visit_as_text!(visit_str: &str, visit_bool: bool, visit_u64: u64, visit_i64: i64, visit_f64: f64);

    fn visit_unit<E>(self) -> Result<SyntaxNode, E> {
        Ok(SyntaxNode::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<SyntaxNode, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element()? {
            items.push(item);
        }
        Ok(SyntaxNode::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<SyntaxNode, A::Error> {
        let mut entries = Vec::new();
        while let Some(entry) = map.next_entry()? {
            entries.push(entry);
        }
        Ok(SyntaxNode::Map(entries))
    }
}
