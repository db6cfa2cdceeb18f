//! One tree for JSON, JSONC, YAML and yarn's own syntax, so that readers deal only in meaning.

mod json;
mod yaml;
mod yarn;

use super::FileError;

/// The syntax that a file is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Json,
    /// JSON with comments and trailing commas.
    Jsonc,
    /// Of several documents, the last.
    Yaml,
    /// The indented lines of yarn 1.
    YarnClassic,
}

/// A value in a file. Numbers and booleans are text.
#[derive(Debug, Default, PartialEq, Eq)]
pub enum Node {
    #[default]
    Null,
    Text(String),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

impl Node {
    /// Parses a whole file, which may start with a byte order mark.
    pub fn parse(syntax: Syntax, text: &str) -> Result<Node, FileError> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        // Looked for first, because YAML can take a marker for text.
        if let Some(index) = text.lines().position(is_conflict_marker) {
            return Err(FileError::Conflict { line: index + 1 });
        }
        let parsed = match syntax {
            Syntax::Json => json::parse(text),
            Syntax::Jsonc => json::parse_with_comments(text),
            Syntax::Yaml => yaml::parse(text),
            Syntax::YarnClassic => yarn::parse(text),
        };
        parsed.map_err(|message| FileError::Malformed(message.replace(char::is_control, " ")))
    }

    /// The value of `key`, or null. Of repeated keys the last counts, as in JavaScript.
    pub fn get(&self, key: &str) -> &Node {
        self.entries().iter().rfind(|(name, _)| name == key).map_or(&Node::Null, |(_, node)| node)
    }

    /// Like [`Node::get`], but keeps the value and drops the rest.
    pub fn take(self, key: &str) -> Node {
        let Node::Map(entries) = self else { return Node::Null };
        entries.into_iter().rfind(|(name, _)| name == key).map_or(Node::Null, |(_, node)| node)
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Node::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Node::Null)
    }

    pub fn is_true(&self) -> bool {
        self.text() == Some("true")
    }

    pub fn entries(&self) -> &[(String, Node)] {
        match self {
            Node::Map(entries) => entries,
            _ => &[],
        }
    }

    pub fn items(&self) -> &[Node] {
        match self {
            Node::List(items) => items,
            _ => &[],
        }
    }

    /// The entries of a map whose values are text.
    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.entries().iter().filter_map(|(key, node)| Some((key.as_str(), node.text()?)))
    }

    /// The texts of a list, or a lone text.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.text().into_iter().chain(self.items().iter().filter_map(Node::text))
    }
}

fn is_conflict_marker(line: &str) -> bool {
    matches!(line.get(..7), Some("<<<<<<<" | "|||||||" | "=======" | ">>>>>>>"))
}
