//! One tree for JSON, JSONC, TOML, YAML and yarn's own syntax, so that readers deal only in meaning.

mod node;
mod yaml;
mod yarn;

pub use node::SyntaxNode;

/// The syntax that a file is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Json,
    /// JSON with comments and trailing commas.
    Jsonc,
    Toml,
    /// Of several documents, the last.
    Yaml,
    /// The indented lines of yarn 1.
    YarnClassic,
}

/// Why a text is not in its syntax.
#[derive(Debug)]
pub enum SyntaxError {
    /// A merge left its markers behind.
    Conflict {
        line: usize,
    },
    Malformed(String),
}

/// Parses a whole file, which may start with a byte order mark.
pub fn parse(syntax: Syntax, text: &str) -> Result<SyntaxNode, SyntaxError> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    // Looked for first, because YAML can take a marker for text.
    if let Some(index) = text.lines().position(is_conflict_marker) {
        return Err(SyntaxError::Conflict { line: index + 1 });
    }
    let parsed = match syntax {
        Syntax::Json => serde_json::from_str(text).map_err(|error| error.to_string()),
        Syntax::Jsonc => jsonc_parser::parse_to_serde_value(text, &Default::default())
            .map_err(|error| error.to_string()),
        Syntax::Toml => toml::from_str(text).map_err(|error| error.message().to_owned()),
        Syntax::Yaml => yaml::parse(text),
        Syntax::YarnClassic => yarn::parse(text),
    };
    parsed.map_err(|message| SyntaxError::Malformed(message.replace(char::is_control, " ")))
}

fn is_conflict_marker(line: &str) -> bool {
    matches!(line.get(..7), Some("<<<<<<<" | "|||||||" | "=======" | ">>>>>>>"))
}
